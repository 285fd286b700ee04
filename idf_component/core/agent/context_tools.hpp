// The `memory.*` tools for the other tiers: the configuration, the scratchpad and the history.
#pragma once

#include "agent/world.hpp"

namespace nimbus {

void add_context_tools(World& world);

}  // namespace nimbus
