// Carries out what a parsed turn asks for, before its reply goes out.
#pragma once

#include <string_view>

#include "agent/turn.hpp"
#include "agent/world.hpp"

namespace nimbus {

struct Effects {
  // Lines for the next turn's [MEMORY RESULTS].
  Buffer feedback;
  // False when something that the reply may confirm was not stored.
  bool all_stored = true;
  bool all_started = true;
};

Effects apply_turn(World& world, const Turn& turn, const Origin& origin);

}  // namespace nimbus
