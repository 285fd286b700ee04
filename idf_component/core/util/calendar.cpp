#include "util/calendar.hpp"

#include <ctime>
#include <mutex>

namespace nimbus {

std::optional<int64_t> Calendar::now() const {
  std::lock_guard guard(lock_);
  if (!boot_time_ms_) return port::network_time_s();
  return (*boot_time_ms_ + port::uptime_ms()) / 1000;
}

void Calendar::set(int64_t seconds) {
  std::lock_guard guard(lock_);
  boot_time_ms_ = seconds * 1000 - port::uptime_ms();
}

std::string format_time(int64_t seconds) {
  const auto time = static_cast<std::time_t>(seconds);
  std::tm parts{};
  gmtime_r(&time, &parts);
  char text[32];
  return {text, std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

}  // namespace nimbus
