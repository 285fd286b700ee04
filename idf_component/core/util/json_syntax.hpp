// The one JSON grammar that the firmware accepts, checked before cJSON sees a byte.
#pragma once

#include <cstddef>

namespace nimbus {

// Returns where the first value in `text` ends, or 0 when it is malformed or nests deeper than
// `max_depth`. Rewrites each unpaired surrogate escape as \ufffd, which cJSON would refuse.
size_t check_json_value(char* text, size_t length, int max_depth);

}  // namespace nimbus
