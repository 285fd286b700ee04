// The `files.*` tools and `artifact.save`.
#pragma once

#include "agent/world.hpp"

namespace nimbus {

// Only for a world that has files.
void add_file_tools(World& world);

}  // namespace nimbus
