// The `memory.*` tools that work on facts.
#pragma once

#include "agent/memory.hpp"
#include "agent/tools.hpp"

namespace nimbus {

void add_memory_tools(Tools& tools, Memory& memory);

}  // namespace nimbus
