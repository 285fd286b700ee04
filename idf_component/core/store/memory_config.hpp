// How recall and the prompt are tuned. Every value is clamped to its range, whoever sets it.
#pragma once

#include "store/settings.hpp"
#include "util/json.hpp"

namespace nimbus {

struct MemoryConfig {
  static MemoryConfig load(const Settings& settings);
  bool save(Settings& settings) const;

  // Takes the numbers that `changes` has. Returns how many it took.
  int update(Json changes);
  void write(JsonWriter& out) const;
  size_t prompt_budget() const { return max_context_bytes ? max_context_bytes : 32768; }

  size_t retrieval_count = 10;
  double relevance_threshold = 0;
  double decay_factor = 0.95;
  // 0 chooses the default budget.
  size_t max_context_bytes = 0;
  size_t max_vectors = 5000;
};

}  // namespace nimbus
