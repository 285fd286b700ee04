#include "store/options.hpp"

#include "util/config.hpp"
#include "util/json.hpp"

namespace nimbus {

Options Options::load() {
  Options options;
  if constexpr (!kTestHooks) return options;
  const auto stored = JsonDocument::required(
      port::nvs_get("nimbus", "options", port::NvsType::String).value_or(""));
  if (stored["tls_memory"].text() == "internal") options.tls_memory = port::Memory::Internal;
  options.console_turn_on_main_loop = stored["console_turn"].text() == "main_loop";
  options.turn_floor = stored["turn_floor"].integer().value_or(options.turn_floor);
  options.recall_floor = stored["recall_floor"].integer().value_or(options.recall_floor);
  options.loop_floor = stored["loop_floor"].integer().value_or(options.loop_floor);
  options.make_parent_dirs = stored["make_parent_dirs"].boolean().value_or(true);
  options.atomic_saves = stored["atomic_saves"].boolean().value_or(true);
  options.turn_stack = stored["turn_stack"].integer().value_or(options.turn_stack);
  options.scans_whole_history = stored["history_scan"].text() == "whole";
  options.status_takes_writer_lock = stored["status_lock"].text() == "writer";
  options.tls_slots = stored["tls_slots"].integer().value_or(options.tls_slots);
  if (stored["scratchpad_type"].text() == "string") options.scratchpad_type = port::NvsType::String;
  options.telegram_progress_in_nvs = stored["telegram_progress"].text() != "ram";
  options.provider_timeout_s =
      stored["provider_timeout_s"].integer().value_or(options.provider_timeout_s);
  options.tunnel = stored["tunnel"].boolean().value_or(false);
  options.ballast = stored["ballast"].integer().value_or(0);
  options.ram_budget = stored["ram_budget"].integer().value_or(0);
  options.free_heap = stored["free_heap"].integer();
  options.largest_block = stored["largest_block"].integer();
  return options;
}

}  // namespace nimbus
