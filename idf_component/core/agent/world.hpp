// Everything that the agent knows and can use, wired together.
#pragma once

#include <string>

#include "agent/body.hpp"
#include "agent/memory.hpp"
#include "agent/openai.hpp"
#include "agent/tools.hpp"
#include "store/history.hpp"
#include "store/options.hpp"
#include "store/settings.hpp"
#include "util/calendar.hpp"

namespace nimbus {

struct World {
  explicit World(const Options& chosen);

  // The owner's text, or the default.
  std::string directive() const;
  // Whether the card that was there at boot has stopped answering.
  bool has_lost_card() const;

  const Options options;
  port::Volume* const card;
  Settings settings;
  Calendar calendar;
  OpenAi provider;
  History history;
  Memory memory;
  Body body;
  Tools tools;
};

}  // namespace nimbus
