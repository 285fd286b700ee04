// `system.health` and the `device.*` tools.
#pragma once

#include "agent/world.hpp"

namespace nimbus {

void add_device_tools(World& world);

}  // namespace nimbus
