// The date and time. It is unknown after a reset, until the network or the console sets it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "port.hpp"

namespace nimbus {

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

}  // namespace nimbus
