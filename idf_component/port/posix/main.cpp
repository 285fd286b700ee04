// Power-on, and the parts of the port that are too small for a file of their own.
#include <random>

#include "app/firmware.hpp"
#include "debugger.hpp"
#include "free_running.hpp"
#include "host.hpp"
#include "lockstep.hpp"
#include "panic.hpp"
#include "port.hpp"
#include "sanitizer.hpp"
#include "scheduler.hpp"
#include "util/log.hpp"

namespace nimbus {

posix::Outside& posix::outside() {
  static Outside* const chosen = []() -> Outside* {
    HostScope host;
    if (has_setting("NIMBUS_FREE_RUNNING")) return new FreeRunning;
    return new Lockstep(number_setting("NIMBUS_CONTROL_SOCKET"));
  }();
  return *chosen;
}

namespace port {

std::optional<int64_t> network_time_s() { return std::nullopt; }

void restart() {
  posix::HostScope host;
  posix::outside().reset();
}

void uart_write(std::initializer_list<std::string_view> parts) {
  posix::maybe_switch();
  posix::HostScope host;
  for (const std::string_view part : parts) posix::outside().uart_write(part);
}

Hardware hardware() { return {}; }
uint16_t http_port() { return 80; }
bool trust_public_roots(mbedtls_ssl_config*) { return false; }

// Seeded, so that a run can be repeated. These keys protect nothing but loopback test traffic.
void random_bytes(void* out, size_t length) {
  static std::mt19937_64 generator(posix::number_setting("NIMBUS_SEED"));
  for (size_t at = 0; at < length; ++at) static_cast<uint8_t*>(out)[at] = generator();
}

}  // namespace port
}  // namespace nimbus

int main() {
  using namespace nimbus;
  posix::install_panic_handlers();
  posix::prepare_sanitizer();
  posix::prepare_debugger();
  const bool was_running = posix::has_setting("NIMBUS_SOFT_RESET");
  print_line("ESP-ROM:esp32s3-20210327\r\nBuild:Mar 27 2021");
  print_line(was_running ? "rst:0xc (RTC_SW_CPU_RST)" : "rst:0x1 (POWERON)",
             ",boot:0x8 (SPI_FAST_FLASH_BOOT)");
  posix::charging_device = true;
  start_firmware();
  posix::run_tasks();
}
