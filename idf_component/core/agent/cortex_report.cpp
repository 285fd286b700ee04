#include "agent/cortex_report.hpp"

namespace nimbus {

void write_cortex_members(JsonWriter& out, const World& world) {
  out.key("settings").object().boolean("cortexOn", world.settings.is_on("cortexOn"));
  for (const char* name : {"cortexTick", "cortexInterval", "cortexWords", "cortexHung",
                           "cortexStale", "cortexBreaker"}) {
    out.integer(name, world.settings.number(name));
  }
  out.end_object().text("lastBulletin", world.bulletin_outcome.load());
  world.breakers.write_member(out);
  world.signals.write_summary(out);
}

}  // namespace nimbus
