// Groups that Telegram has turned into supergroups with a new id. Inside the firmware such a chat
// keeps its first id, and with that its history, its facts and its place on the allow-list.
#pragma once

#include <string>
#include <string_view>

#include "store/settings.hpp"

namespace nimbus {

std::string own_id_of(const Settings& settings, std::string_view telegram_id);
std::string telegram_id_of(const Settings& settings, std::string_view own_id);
// Does nothing for a chat that is not allowed.
void note_move(Settings& settings, int64_t from, int64_t to);

}  // namespace nimbus
