#include "platform_share.hpp"

#include <esp_heap_caps.h>
#include <esp_private/startup_internal.h>
#include <freertos/FreeRTOS.h>
#include <freertos/task.h>

#include <atomic>

#include "port.hpp"

namespace nimbus {
namespace {

// What would be free if the firmware held nothing.
std::atomic<size_t> free_without_firmware{0};

size_t free_internal() { return heap_caps_get_free_size(MALLOC_CAP_8BIT | MALLOC_CAP_INTERNAL); }

}  // namespace

esp_idf::PlatformShare::PlatformShare() : free_before_(free_internal()) {}
esp_idf::PlatformShare::~PlatformShare() {
  free_without_firmware -= free_before_ - free_internal();
}

#ifdef CONFIG_NIMBUS_QEMU

namespace {

std::optional<esp_idf::PlatformShare> starting_up;

// Global constructors run between these two stages, and what they allocate is the firmware's.
ESP_SYSTEM_INIT_FN(note_empty_heap, CORE, BIT(0), 999) {
  free_without_firmware = free_internal();
  return ESP_OK;
}

ESP_SYSTEM_INIT_FN(note_constructed, SECONDARY, BIT(0), 1) {
  starting_up.emplace();
  return ESP_OK;
}

}  // namespace

// CMakeLists.txt has the linker define the symbol and redirect the call.
extern "C" {

extern char nimbus_static_bytes[];
void __real_app_main();

void __wrap_app_main() {
  starting_up.reset();
  __real_app_main();
  // Ending this task would free its stack at some moment of the boot, and spoil the count.
  vTaskSuspend(nullptr);
}

}  // extern "C"

std::optional<size_t> port::firmware_internal_bytes() {
  return free_without_firmware - free_internal() + reinterpret_cast<size_t>(nimbus_static_bytes);
}

#else

std::optional<size_t> port::firmware_internal_bytes() { return std::nullopt; }

#endif

}  // namespace nimbus
