// What answers the core's outgoing requests: a provider with one turn and one vector, and Telegram.
#pragma once

#include <string_view>

namespace nimbus::fuzz {

// The body of every answer to getUpdates.
extern std::string_view telegram_updates;

}  // namespace nimbus::fuzz
