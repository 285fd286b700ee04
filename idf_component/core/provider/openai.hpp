// OpenAI's Responses API.
#pragma once

#include "provider/wire.hpp"

namespace nimbus {

extern const Wire kOpenAi;

}  // namespace nimbus
