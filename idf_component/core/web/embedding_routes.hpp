// /api/mem/embedcfg
#pragma once

#include "agent/world.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_embedding_routes(Router& router, World& world);

}  // namespace nimbus
