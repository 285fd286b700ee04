// A host that cannot be made to call a tool or follow a schema may answer in prose, or put the
// turn in a Markdown code fence.
#pragma once

#include <string_view>

#include "util/buffer.hpp"

namespace nimbus {

// The turn's JSON. Prose becomes its `reply`.
Buffer turn_in(std::string_view text);

}  // namespace nimbus
