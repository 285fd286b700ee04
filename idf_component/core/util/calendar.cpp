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

// By bisection, because newlib has no timegm. Dates in this form sort as text.
std::optional<int64_t> parse_day(std::string_view text) {
  const auto date_of = [](int64_t day) { return format_time(day * 86400).substr(0, 10); };
  int64_t first = 0, last = kLatestTime / 86400;
  while (first < last) {
    const int64_t middle = (first + last) / 2;
    date_of(middle) < text ? first = middle + 1 : last = middle;
  }
  return date_of(first) == text ? std::optional(first * 86400) : std::nullopt;
}

}  // namespace nimbus
