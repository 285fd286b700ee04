// The fuzzers' port: one task, the host's heap, and storage that lives in memory.
#pragma once

#include <map>
#include <string>

#include "support/memory_volume.hpp"

namespace nimbus::fuzz {

struct Board {
  MemoryVolume flash{false};
  MemoryVolume card{true};
  bool has_card = true;
  std::map<std::string, std::string> nvs;
  int64_t uptime_ms = 0;
};

extern Board board;

}  // namespace nimbus::fuzz
