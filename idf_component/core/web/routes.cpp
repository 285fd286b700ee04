#include "web/routes.hpp"

#include "web/chat_routes.hpp"
#include "web/cortex_routes.hpp"
#include "web/device_routes.hpp"
#include "web/embedding_routes.hpp"
#include "web/fact_routes.hpp"
#include "web/history_routes.hpp"
#include "web/mcp.hpp"
#include "web/memory_routes.hpp"
#include "web/skill_routes.hpp"

namespace nimbus {

void add_routes(Router& router, World& world, Agent& agent) {
  add_device_routes(router, world, agent);
  add_memory_routes(router, world, agent);
  add_fact_routes(router, world);
  add_embedding_routes(router, world);
  add_history_routes(router, world);
  add_chat_routes(router, world);
  add_cortex_routes(router, world);
  add_mcp_route(router, world);
  if (world.skills) add_skill_routes(router, *world.skills);
}

}  // namespace nimbus
