// The cortex's settings and state, for the dashboard and `system.health`.
#pragma once

#include "agent/world.hpp"

namespace nimbus {

void write_cortex_members(JsonWriter& out, const World& world);

}  // namespace nimbus
