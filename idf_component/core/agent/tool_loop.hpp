// The native tool loop: the model calls tools, round after round, until it calls `orch_turn`.
#pragma once

#include "agent/world.hpp"

namespace nimbus {

// Decided once, when a turn begins, because the heap dips while it runs.
bool may_use_tool_loop(const World& world);

// The content is the text of the turn, and the tokens are those of all rounds.
ProviderAnswer run_tool_loop(World& world, const Buffer& prompt, const Buffer& input,
                             const Origin& origin);

}  // namespace nimbus
