// The firmware's parts, wired as app/firmware.cpp wires them, but stepped by the caller.
#pragma once

#include <string_view>

#include "agent/agent.hpp"
#include "agent/inbox.hpp"
#include "agent/sub_agents.hpp"
#include "agent/telegram.hpp"
#include "agent/upkeep.hpp"
#include "web/router.hpp"
#include "web/web_chat.hpp"

namespace nimbus::fuzz {

// Blank storage and working settings, so that no input depends on the one before.
void provision(bool has_card);

struct Device {
  // Boots from what the board holds.
  Device();

  void serve(const HttpMessage& request);
  void serve(std::string_view method, std::string_view target, std::string_view json = "");
  // What the turn task does between messages.
  void work();

  World world{Options::load()};
  Agent agent{world};
  Upkeep upkeep{world};
  Inbox inbox;
  Telegram telegram{world, agent};
  Router router{world.settings};
  WebChat web_chat{router, world, agent, inbox};
  SubAgents sub_agents{world, agent, [](std::string_view, std::string_view) {}};
};

}  // namespace nimbus::fuzz
