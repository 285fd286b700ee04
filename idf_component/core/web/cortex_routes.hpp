// /api/cortex
#pragma once

#include "agent/world.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_cortex_routes(Router& router, World& world);

}  // namespace nimbus
