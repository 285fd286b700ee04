// Chat Completions, which most other hosts offer. They may refuse a schema, or ignore it and put
// their JSON in a code fence.
#pragma once

#include "provider/wire.hpp"

namespace nimbus {

extern const Wire kCustom;

// What is inside a Markdown code fence, when `text` is one.
std::string_view without_fence(std::string_view text);

}  // namespace nimbus
