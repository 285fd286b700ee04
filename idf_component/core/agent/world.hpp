// Everything that the agent knows and can use, wired together.
#pragma once

#include <atomic>
#include <string>

#include "agent/body.hpp"
#include "agent/media_slot.hpp"
#include "agent/memory.hpp"
#include "agent/tools.hpp"
#include "provider/provider.hpp"
#include "provider/speech.hpp"
#include "store/files.hpp"
#include "store/history.hpp"
#include "store/jobs.hpp"
#include "store/options.hpp"
#include "store/settings.hpp"
#include "store/skills.hpp"
#include "util/calendar.hpp"

namespace nimbus {

struct World {
  explicit World(const Options& chosen);

  // The owner's text, or the default.
  std::string directive() const;
  // The cortex's briefing on the owner's facts; "" while the cortex is off.
  std::string bulletin() const;
  // Whether the card that was there at boot has stopped answering.
  bool has_lost_card() const;
  bool is_flash_full() const;
  // Asks both. The console shows the last answers, because it must not wait for a volume.
  void look_at_storage() const;
  // Whether the internal heap is at the turn floor or above.
  bool has_heap_for_work() const;

  const Options options;
  port::Volume* const card;
  Settings settings;
  Calendar calendar;
  Signals signals{settings};
  Breakers breakers{settings, signals};
  // "due", or how the last attempt went.
  std::atomic<const char*> bulletin_outcome{"due"};
  mutable std::atomic<bool> was_card_lost{false}, was_flash_full{false};
  Provider provider;
  History history;
  Memory memory;
  Body body;
  Tools tools;
  Speech speech{provider, settings, options};
  Jobs jobs{calendar, options};
  MediaSlot media;
  // Only a device with a card has these.
  std::optional<Files> files;
  std::optional<Skills> skills;
};

}  // namespace nimbus
