#include "cortex/cortex.hpp"

#include <algorithm>

#include "cortex/bulletin.hpp"
#include "cortex/coherence.hpp"
#include "util/log.hpp"

namespace nimbus {

int64_t Cortex::until_bulletin_ms() const {
  const std::string_view outcome = world_.bulletin_outcome.load();
  if (outcome == "due") return 0;
  int64_t interval_ms = world_.settings.number("cortexInterval") * 1000;
  if (outcome == "provider_failed") interval_ms = std::min(interval_ms, Breakers::kPauseMs);
  return std::max<int64_t>(0, bulletin_made_ms_ + interval_ms - port::uptime_ms());
}

int64_t Cortex::idle_ms() const {
  if (!world_.settings.is_on("cortexOn")) return INT32_MAX;
  const int64_t until_tick = std::max<int64_t>(0, next_tick_.left_ms());
  const bool can_ask = world_.has_heap_for_work() && world_.breakers.allows("bulletin");
  return can_ask ? std::min(until_tick, until_bulletin_ms()) : until_tick;
}

void Cortex::step() {
  const Settings& settings = world_.settings;
  if (next_tick_.passed()) {
    sub_agents_.supervise(settings.number("cortexHung"));
    if (world_.has_heap_for_work()) {
      observe(world_);
      checked_fact_ = consolidate(world_, checked_fact_);
    }
    next_tick_ = Deadline(settings.number("cortexTick") * 1000);
    return;
  }
  world_.bulletin_outcome = make_bulletin(world_, settings.number("cortexWords"));
  bulletin_made_ms_ = port::uptime_ms();
  log_info("cortex", "bulletin outcome=%s", world_.bulletin_outcome.load());
}

}  // namespace nimbus
