// Anthropic's Messages API. The turn is always a call of the tool `orch_turn`.
#pragma once

#include "provider/wire.hpp"

namespace nimbus {

extern const Wire kAnthropic;

// The text blocks of a message's content, joined.
Buffer text_of_blocks(Json content);

}  // namespace nimbus
