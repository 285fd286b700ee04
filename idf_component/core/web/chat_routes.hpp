// The chat service: /health, /chat, /chat/stream and /sessions/<id>/history.
#pragma once

#include "agent/world.hpp"
#include "web/router.hpp"

namespace nimbus {

void add_chat_routes(Router& router, World& world);

}  // namespace nimbus
