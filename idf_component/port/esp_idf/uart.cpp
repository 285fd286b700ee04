// The console on UART0. ESP-IDF's own log goes through the same lock, so lines never mix.
#include "uart.hpp"

#include <driver/uart.h>
#include <esp_log.h>
#include <freertos/FreeRTOS.h>
#include <freertos/semphr.h>

#include <algorithm>
#include <atomic>
#include <cstdio>

#include "platform_share.hpp"
#include "port.hpp"

namespace nimbus {
namespace {

constexpr uart_port_t kUart = UART_NUM_0;
// Twice what the serial transport leaves unacknowledged.
constexpr int kReceiveBuffer = 4096;
constexpr size_t kPiece = 1024;
constexpr int64_t kLongWaitMs = 1000;

SemaphoreHandle_t output_lock = nullptr;
std::atomic<uint32_t> pieces_sent{0};

// A long reply takes many seconds at 115200 baud. That is progress, not a hang.
class Output {
 public:
  Output() {
    while (xSemaphoreTakeRecursive(output_lock, pdMS_TO_TICKS(kLongWaitMs)) != pdTRUE) {
      excuse_long_wait();
    }
  }
  ~Output() { xSemaphoreGiveRecursive(output_lock); }

  void write(std::string_view bytes) {
    for (size_t at = 0; at < bytes.size(); at += kPiece) {
      uart_write_bytes(kUart, bytes.data() + at, std::min(kPiece, bytes.size() - at));
      ++pieces_sent;
      excuse_long_wait();
    }
  }

 private:
  void excuse_long_wait() {
    if (port::uptime_ms() - since_ms_ < kLongWaitMs || pieces_sent == pieces_before_) return;
    port::watchdog_feed();
    since_ms_ = port::uptime_ms();
    pieces_before_ = pieces_sent;
  }

  int64_t since_ms_ = port::uptime_ms();
  uint32_t pieces_before_ = pieces_sent;
};

int write_log(const char* format, va_list arguments) {
  const Output output;
  return std::vprintf(format, arguments);
}

void start_uart() {
  [[maybe_unused]] static const bool started = [] {
    const esp_idf::PlatformShare share;
    static StaticSemaphore_t storage;
    output_lock = xSemaphoreCreateRecursiveMutexStatic(&storage);
    if (!uart_is_driver_installed(kUart)) {
      // Installing the driver empties the FIFO, and with it the end of the boot log.
      uart_wait_tx_idle_polling(kUart);
      ESP_ERROR_CHECK(uart_driver_install(kUart, kReceiveBuffer, 0, 0, nullptr, 0));
    }
    esp_log_set_vprintf(write_log);
    return true;
  }();
}

}  // namespace

void esp_idf::flush_uart() {
  start_uart();
  uart_wait_tx_done(kUart, pdMS_TO_TICKS(1000));
}

size_t port::uart_read(char* out, size_t capacity, int64_t timeout_ms) {
  start_uart();
  // uart_read_bytes waits for as much as it is asked for, so wait for one byte only.
  if (uart_read_bytes(kUart, out, 1, pdMS_TO_TICKS(timeout_ms)) != 1) return 0;
  return 1 + std::max(uart_read_bytes(kUart, out + 1, capacity - 1, 0), 0);
}

void port::uart_write(std::initializer_list<std::string_view> parts) {
  start_uart();
  Output output;
  for (const std::string_view part : parts) output.write(part);
}

}  // namespace nimbus
