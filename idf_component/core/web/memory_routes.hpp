// /api/mem/*
#pragma once

#include "agent/world.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_memory_routes(Router& router, World& world);

}  // namespace nimbus
