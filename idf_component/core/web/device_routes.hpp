// /api/state, /api/orch and /api/lastturn.
#pragma once

#include "agent/agent.hpp"
#include "web/router.hpp"

namespace nimbus {

constexpr const char* kTurnTaskName = "tg_poll";
constexpr const char* kServerTaskName = "httpd";

void add_device_routes(Router& router, World& world, Agent& agent);

}  // namespace nimbus
