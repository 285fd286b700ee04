// Keeps the facts coherent: merges those that overlap, and adds what the signals show.
#pragma once

#include "agent/world.hpp"

namespace nimbus {

// Compares a few facts above `checked_id` with the older ones, and merges at most one pair. Returns
// the id up to which all are now checked.
int64_t consolidate(World& world, int64_t checked_id);

// Stores one repeated trouble as a fact of the type `observation`.
void observe(World& world);

}  // namespace nimbus
