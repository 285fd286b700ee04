#include "agent/world.hpp"

#include "agent/context_tools.hpp"
#include "agent/device_tools.hpp"
#include "agent/file_tools.hpp"
#include "agent/memory_tools.hpp"
#include "agent/session_tools.hpp"
#include "agent/skill_tools.hpp"
#include "store/notes.hpp"
#include "util/assets.hpp"

namespace nimbus {

World::World(const Options& chosen)
    : options(chosen),
      card(port::card()),
      provider(settings, options, breakers),
      history(card, options),
      memory(card, options, settings, calendar, provider),
      body(settings),
      tools(history, calendar, signals) {
  add_memory_tools(tools, memory);
  add_context_tools(*this);
  add_device_tools(*this);
  add_session_tools(*this);
  if (!card) return;
  files.emplace(*card, options);
  add_file_tools(*this);
  add_skill_tools(tools, skills.emplace(*card, options));
}

bool World::has_lost_card() const {
  return was_card_lost = card && !card->list("/", [](const char*) {});
}

bool World::is_flash_full() const { return was_flash_full = is_nearly_full(port::flash()); }

void World::look_at_storage() const {
  has_lost_card();
  is_flash_full();
}

bool World::has_heap_for_work() const {
  return port::heap_stats(port::Memory::Internal).free >= options.turn_floor;
}

std::string World::bulletin() const {
  return settings.is_on("cortexOn") ? NoteFile::bulletin(options).load().text : "";
}

std::string World::directive() const {
  const std::string stored = settings.get("sysPrompt");
  return stored.empty() ? std::string(prompt_text("default_directive")) : stored;
}

}  // namespace nimbus
