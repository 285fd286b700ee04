// A rolling window of what has happened, in which the cortex looks for patterns. It stays empty
// while the cortex is off. The turn task alone changes it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "port.hpp"
#include "store/settings.hpp"

namespace nimbus {

class Signals {
 public:
  struct Signal {
    // Must be a string literal, because the signal outlives its caller.
    std::string_view kind;
    // In place, so that a full window takes no internal heap.
    char subject[24];
    int64_t at_ms;
    bool is_observed;
  };

  explicit Signals(const Settings& settings) : settings_(settings) {}

  void emit(std::string_view kind, std::string_view subject = "");
  // The newest of a trouble that has come up three times in a day, and is not yet observed.
  std::optional<Signal> repeated() const;
  void mark_observed(const Signal& like);

  // Whether a chat is near its context limit now. A change to true is a signal.
  void warn(std::string_view chat, bool is_near_limit);
  bool has_warnings() const;

  // Writes the members `warnings` and `signalCount`.
  void write_summary(JsonWriter& out) const;
  // Writes the member `signals`, newest first.
  void write_window(JsonWriter& out) const;

 private:
  const Settings& settings_;
  mutable port::Mutex lock_;
  std::vector<Signal> window_;
  std::vector<std::string> crowded_chats_;
};

}  // namespace nimbus
