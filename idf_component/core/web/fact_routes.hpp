// /api/mem/vector, /api/mem/archive and /api/mem/embedcfg
#pragma once

#include "agent/world.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_fact_routes(Router& router, World& world);

}  // namespace nimbus
