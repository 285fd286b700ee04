#include "agent/world.hpp"

#include "agent/memory_tools.hpp"
#include "util/assets.hpp"

namespace nimbus {

World::World(const Options& chosen)
    : options(chosen),
      card(port::card()),
      provider(settings),
      history(card, options),
      memory(card, options, settings, calendar, provider) {
  add_memory_tools(tools, memory);
}

std::string World::directive() const {
  const std::string stored = settings.get("sysPrompt");
  return stored.empty() ? std::string(prompt_text("default_directive")) : stored;
}

}  // namespace nimbus
