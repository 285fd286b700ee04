// What the firmware reads from a message of a filtered update.
#pragma once

#include <string_view>

#include "util/json.hpp"

namespace nimbus {

std::string_view text_of(Json message);
// The bot that a command such as /help@name is for, or "".
std::string_view addressee_of(std::string_view text);
// Lines for the model about what the message quotes and carries.
Buffer context_of(Json message);

}  // namespace nimbus
