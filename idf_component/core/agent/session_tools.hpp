// The `session.*` tools, which start and stop sub-agents.
#pragma once

#include "agent/world.hpp"

namespace nimbus {

void add_session_tools(World& world);

// A line for each of that space's sub-agents.
std::vector<Buffer> session_digest(const Jobs& jobs, std::string_view space);

}  // namespace nimbus
