// /api/mem/stats, /working, /scratchpad and /config
#pragma once

#include "agent/agent.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_memory_routes(Router& router, World& world, const Agent& agent);

}  // namespace nimbus
