// Time, tasks, locks, waiting and the watchdog, on FreeRTOS.
#include <esp_system.h>
#include <esp_task_wdt.h>
#include <esp_timer.h>
#include <esp_vfs_eventfd.h>
#include <freertos/FreeRTOS.h>
#include <freertos/semphr.h>
#include <freertos/task.h>
#include <soc/timer_group_reg.h>
#include <sys/select.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "platform_share.hpp"
#include "port.hpp"
#include "uart.hpp"
#include "util/log.hpp"

namespace nimbus::port {
namespace {

// Below lwIP and Wi-Fi. All of the firmware's tasks are equal, so they share a core in slices.
constexpr UBaseType_t kPriority = 5;
// The inbox, the HTTP server, and the serial transport with its connections.
constexpr size_t kSignalsMax = 16;
constexpr int64_t kRetryPauseMs = 10;
constexpr int64_t kIdleTurnMs = 20;

std::atomic<TaskHandle_t> watched_task{nullptr};
// Written only by the watched task.
int64_t fed_ms = 0;
std::atomic<uint32_t> longest_gap_ms{0};

TickType_t ticks(int64_t duration_ms) {
  return (std::max<int64_t>(duration_ms, 0) + portTICK_PERIOD_MS - 1) / portTICK_PERIOD_MS;
}

int open_event() {
  static const esp_err_t registered = [] {
    const esp_idf::PlatformShare share;
    const esp_vfs_eventfd_config_t config{kSignalsMax};
    return esp_vfs_eventfd_register(&config);
  }();
  // The rest of the app may have registered it first.
  if (registered != ESP_ERR_INVALID_STATE) ESP_ERROR_CHECK(registered);
  const int event = eventfd(0, 0);
  if (event < 0) esp_system_abort("no eventfd left for a signal");
  return event;
}

// Espressif's QEMU models the ESP32-C3's timer group, which takes a watchdog's stages only when
// this bit is written. The ESP32-S3 has no such bit, so ESP-IDF never sets it.
[[maybe_unused]] void start_watchdog_of_qemu() {
  constexpr uint32_t kWriteKey = 0x50D83AA1, kTakeConfiguration = 1u << 22;
  REG_WRITE(TIMG_WDTWPROTECT_REG(0), kWriteKey);
  REG_SET_BIT(TIMG_WDTCONFIG0_REG(0), kTakeConfiguration);
  REG_WRITE(TIMG_WDTFEED_REG(0), 1);
  REG_WRITE(TIMG_WDTWPROTECT_REG(0), 0);
}

}  // namespace

int64_t uptime_ms() { return esp_timer_get_time() / 1000; }
void sleep_ms(int64_t duration) { vTaskDelay(ticks(duration)); }

// The watchdog forgets a feed only when the idle tasks have fed it too. Without this one pause, a
// spin that follows two quick feeds would be blamed on an idle task alone.
void account_for(Work work) {
  static bool has_paused = false;
  if (work == Work::Spin && !std::exchange(has_paused, true)) sleep_ms(kIdleTurnMs);
}

void start_task(const char* name, size_t stack_bytes, std::function<void()> body) {
  const auto enter = [](void* function) { (*static_cast<std::function<void()>*>(function))(); };
  auto* kept = new std::function<void()>(std::move(body));
  if (xTaskCreate(enter, name, stack_bytes, kept, kPriority, nullptr) == pdPASS) return;
  log_error("port", "no memory for the stack of %s", name);
  std::abort();
}

const char* task_name() { return pcTaskGetName(nullptr); }

size_t stack_headroom(const char* name) {
  const TaskHandle_t task = xTaskGetHandle(name);
  return task ? uxTaskGetStackHighWaterMark(task) : 0;
}

struct Mutex::State {
  StaticSemaphore_t storage;
  SemaphoreHandle_t handle = xSemaphoreCreateMutexStatic(&storage);
};

Mutex::Mutex() : state_(new State) {}
void Mutex::lock() { xSemaphoreTake(state_->handle, portMAX_DELAY); }
void Mutex::unlock() { xSemaphoreGive(state_->handle); }

Mutex::~Mutex() {
  vSemaphoreDelete(state_->handle);
  delete state_;
}

bool Mutex::try_lock_for_ms(int64_t timeout) {
  return xSemaphoreTake(state_->handle, ticks(timeout)) == pdTRUE;
}

// An eventfd, so that one select() covers signals and sockets.
struct Signal::State {
  int event = open_event();
};

Signal::Signal() : state(new State) {}

Signal::~Signal() {
  close(state->event);
  delete state;
}

void Signal::notify() {
  const uint64_t one = 1;
  write(state->event, &one, sizeof one);
}

void wait_any(const Watch* watches, size_t count, int64_t timeout_ms) {
  fd_set readable, writable;
  FD_ZERO(&readable);
  FD_ZERO(&writable);
  int highest = -1;
  for (const Watch* watch = watches; watch != watches + count; ++watch) {
    const int descriptor = watch->signal ? watch->signal->state->event : watch->socket;
    FD_SET(descriptor, watch->writable ? &writable : &readable);
    highest = std::max(highest, descriptor);
  }
  timeout_ms = std::max<int64_t>(timeout_ms, 0);
  timeval timeout{time_t(timeout_ms / 1000), suseconds_t(timeout_ms % 1000 * 1000)};
  // select() allocates, so it fails on an empty heap. Callers loop, and must not spin.
  if (select(highest + 1, &readable, &writable, nullptr, &timeout) < 0) {
    return sleep_ms(kRetryPauseMs);
  }
  for (const Watch* watch = watches; watch != watches + count; ++watch) {
    uint64_t notifications = 0;
    if (watch->signal && FD_ISSET(watch->signal->state->event, &readable)) {
      read(watch->signal->state->event, &notifications, sizeof notifications);
    }
  }
}

void watchdog_arm(int64_t timeout_ms) {
  const esp_idf::PlatformShare share;
  const esp_task_wdt_config_t config{uint32_t(timeout_ms), (1u << portNUM_PROCESSORS) - 1, true};
#ifdef CONFIG_ESP_TASK_WDT_INIT
  ESP_ERROR_CHECK(esp_task_wdt_reconfigure(&config));
#else
  ESP_ERROR_CHECK(esp_task_wdt_init(&config));
#endif
  ESP_ERROR_CHECK(esp_task_wdt_add(nullptr));
#ifdef CONFIG_NIMBUS_QEMU
  start_watchdog_of_qemu();
#endif
  fed_ms = uptime_ms();
  watched_task = xTaskGetCurrentTaskHandle();
}

void watchdog_feed() {
  if (watched_task != xTaskGetCurrentTaskHandle()) return;
  esp_task_wdt_reset();
  const int64_t now = uptime_ms();
  longest_gap_ms = std::max<uint32_t>(longest_gap_ms.load(), now - std::exchange(fed_ms, now));
}

int64_t watchdog_longest_gap_ms() { return longest_gap_ms.load(); }

void restart() {
  esp_idf::flush_uart();
  esp_restart();
}

}  // namespace nimbus::port
