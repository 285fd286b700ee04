// Chat Completions, which most other hosts offer. They may refuse a schema, or ignore it and put
// their JSON in a code fence.
#pragma once

#include "provider/wire.hpp"

namespace nimbus {

extern const Wire kCustom;

}  // namespace nimbus
