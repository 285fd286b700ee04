// POST /mcp: the tool registry over MCP's streamable HTTP, without sessions or streams.
#pragma once

#include "agent/world.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_mcp_route(Router& router, World& world);

}  // namespace nimbus
