// The date and time. It is unknown after a reset, until the network or the console sets it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "port.hpp"

namespace nimbus {

// The end of the year 9999.
constexpr int64_t kLatestTime = 253402300799;

class Calendar {
 public:
  // Seconds since 1970.
  std::optional<int64_t> now() const;
  void set(int64_t seconds);

 private:
  mutable port::Mutex lock_;
  std::optional<int64_t> boot_time_ms_;
};

// "2026-03-02T09:00:00Z"
std::string format_time(int64_t seconds);
// The start of a day given as "2026-03-02", from 1970 on.
std::optional<int64_t> parse_day(std::string_view text);

}  // namespace nimbus
