// Choices that each once caused a fault in the field, and the test bench's own settings. Only a
// build with test hooks reads them from NVS; any other has the safe defaults.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "port.hpp"

namespace nimbus {

struct Options {
  static Options load();

  port::Memory tls_memory = port::Memory::Psram;
  bool console_turn_on_main_loop = false;
  size_t turn_floor = 52000;
  size_t recall_floor = 52000;
  size_t loop_floor = 56000;
  bool make_parent_dirs = true;
  bool atomic_saves = true;
  size_t turn_stack = 24576;
  bool scans_whole_history = false;
  bool status_takes_writer_lock = false;
  size_t tls_slots = 1;
  port::NvsType scratchpad_type = port::NvsType::Blob;
  bool telegram_progress_in_nvs = true;
  int64_t provider_timeout_s = 120;

  bool tunnel = false;
  // Two ways to stand in for Wi-Fi: bytes to take away, or how many the firmware has in all.
  size_t ballast = 0;
  size_t ram_budget = 0;
  std::optional<size_t> free_heap;
  std::optional<size_t> largest_block;
};

}  // namespace nimbus
