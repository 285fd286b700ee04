// Every route but those of the web chat.
#pragma once

#include "agent/agent.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_routes(Router& router, World& world, Agent& agent);

}  // namespace nimbus
