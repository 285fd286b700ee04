// Choices that each once caused a fault in the field, and the test bench's own settings. Only a
// build with test hooks reads them from NVS; any other has the safe defaults of data/options.json.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "port.hpp"

namespace nimbus {

struct Options {
  static Options load();

  port::Memory tls_memory{};
  bool console_turn_on_main_loop{};
  size_t turn_floor{};
  size_t recall_floor{};
  size_t loop_floor{};
  bool make_parent_dirs{};
  bool atomic_saves{};
  size_t turn_stack{};
  size_t default_turn_stack{};
  bool scans_whole_history{};
  bool status_takes_writer_lock{};
  size_t tls_slots{};
  port::NvsType scratchpad_type{};
  bool telegram_progress_in_nvs{};
  int64_t provider_timeout_s{};

  bool tunnel = false;
  // Two ways to stand in for Wi-Fi: bytes to take away, or how many the firmware has in all.
  size_t ballast = 0;
  size_t ram_budget = 0;
  std::optional<size_t> free_heap;
  std::optional<size_t> largest_block;
};

}  // namespace nimbus
