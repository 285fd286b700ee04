// Switches off what keeps failing in the same way, while the cortex is on. After a pause it gets
// one more try, and a success switches it on again. The turn task alone changes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "health/signals.hpp"
#include "net/stream.hpp"

namespace nimbus {

class Breakers {
 public:
  static constexpr int64_t kPauseMs = 300000;
  static constexpr const char* kSwitchedOff = "switched off after repeated failures";

  Breakers(const Settings& settings, Signals& signals) : settings_(settings), signals_(signals) {}

  // `component` is a provider, "embeddings", "bulletin" or "sub-agents".
  bool allows(std::string_view component) const;
  // An empty `problem` is a success.
  void note(std::string_view component, std::string_view problem);
  void reset();

  bool is_any_open() const;
  // Writes the member `breakers`: those that have failed since their last success.
  void write_member(JsonWriter& out) const;

 private:
  struct Breaker {
    std::string component, problem;
    int64_t failures = 0;
    bool is_open = false;
    Deadline next_try = Deadline();
  };

  const Settings& settings_;
  Signals& signals_;
  mutable port::Mutex lock_;
  std::vector<Breaker> failing_;
};

}  // namespace nimbus
