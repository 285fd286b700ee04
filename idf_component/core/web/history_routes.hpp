// /api/mem/episodic, /api/mem/blob and /api/sessions
#pragma once

#include "agent/world.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_history_routes(Router& router, World& world);

}  // namespace nimbus
