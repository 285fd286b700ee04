#include "store/options.hpp"

#include "util/assets.hpp"
#include "util/config.hpp"
#include "util/json.hpp"

namespace nimbus {

Options Options::load() {
  const auto declared = JsonDocument::required(asset("options.json"));
  const auto stored = JsonDocument::required(
      kTestHooks ? port::nvs_get("nimbus", "options", port::NvsType::String).value_or("") : "");
  const auto number = [&](const char* name) {
    return stored[name].integer().value_or(declared[name]["default"].integer().value_or(0));
  };
  const auto is_on = [&](const char* name) {
    return stored[name].boolean().value_or(declared[name]["default"].boolean().value_or(false));
  };
  const auto is = [&](const char* name, std::string_view choice) {
    return (stored[name].is_string() ? stored[name] : declared[name]["default"]).text() == choice;
  };
  Options options;
  options.tls_memory = is("tls_memory", "internal") ? port::Memory::Internal : port::Memory::Psram;
  options.console_turn_on_main_loop = is("console_turn", "main_loop");
  options.turn_floor = number("turn_floor");
  options.recall_floor = number("recall_floor");
  options.loop_floor = number("loop_floor");
  options.make_parent_dirs = is_on("make_parent_dirs");
  options.atomic_saves = is_on("atomic_saves");
  options.turn_stack = number("turn_stack");
  options.default_turn_stack = declared["turn_stack"]["default"].integer().value_or(0);
  options.scans_whole_history = is("history_scan", "whole");
  options.status_takes_writer_lock = is("status_lock", "writer");
  options.tls_slots = number("tls_slots");
  options.scratchpad_type =
      is("scratchpad_type", "string") ? port::NvsType::String : port::NvsType::Blob;
  options.telegram_progress_in_nvs = is("telegram_progress", "nvs");
  options.provider_timeout_s = number("provider_timeout_s");
  options.tunnel = stored["tunnel"].boolean().value_or(false);
  options.ballast = stored["ballast"].integer().value_or(0);
  options.ram_budget = stored["ram_budget"].integer().value_or(0);
  options.free_heap = stored["free_heap"].integer();
  options.largest_block = stored["largest_block"].integer();
  return options;
}

}  // namespace nimbus
