// /api/skills/*: the owner's side of skills.
#pragma once

#include "store/skills.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_skill_routes(Router& router, Skills& skills);

}  // namespace nimbus
