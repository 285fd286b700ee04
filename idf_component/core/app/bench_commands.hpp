// The test hooks with which the harness provisions a device whose flash it cannot reach.
#pragma once

#include <string_view>

#include "agent/world.hpp"

namespace nimbus {

// SET <name> <base64> replaces any setting, and SET+ appends, for values longer than a line.
void set_from_console(Settings& settings, std::string_view arguments, bool appends);
// WIPE removes all files and settings but the Wi-Fi network, then restarts.
[[noreturn]] void wipe(World& world);

}  // namespace nimbus
