// The memory bulletin: a briefing on the owner's facts, which every prompt of the owner's carries.
#pragma once

#include "agent/world.hpp"

namespace nimbus {

// Returns "ok", "empty" or "provider_failed", after which the previous one stays.
const char* make_bulletin(World& world, int64_t words);

}  // namespace nimbus
