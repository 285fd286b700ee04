// /api/mem/episodic, /api/mem/blob and /api/sessions
#pragma once

#include "agent/world.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_history_routes(Router& router, const World& world);

}  // namespace nimbus
