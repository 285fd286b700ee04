// Passes the sectors of the card partition through one buffer in internal RAM. FAT's own are in
// PSRAM, so the flash driver would borrow 4 KB of the heap for each read, which a real card does
// not, and write in pieces of 32 bytes. CMakeLists.txt has the linker redirect the two calls.
#include <sdkconfig.h>

#ifdef CONFIG_NIMBUS_CARD_PARTITION

#include <wear_levelling.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "port.hpp"

namespace {

constexpr size_t kSector = 4096;

struct Passage {
  nimbus::port::Mutex lock;
  void* const bytes = nimbus::port::allocate(nimbus::port::Memory::Internal, kSector);
};

// Calls `move` for each sector's worth. The first call comes while the card is mounted, so the
// buffer counts as ESP-IDF's.
esp_err_t in_pieces(size_t size, const std::function<esp_err_t(void*, size_t, size_t)>& move) {
  static Passage passage;
  std::lock_guard guard(passage.lock);
  esp_err_t error = passage.bytes ? ESP_OK : ESP_ERR_NO_MEM;
  for (size_t at = 0; at < size && error == ESP_OK; at += kSector) {
    error = move(passage.bytes, at, std::min(kSector, size - at));
  }
  return error;
}

}  // namespace

extern "C" {

esp_err_t __real_wl_read(wl_handle_t handle, size_t address, void* out, size_t size);
esp_err_t __real_wl_write(wl_handle_t handle, size_t address, const void* data, size_t size);

esp_err_t __wrap_wl_read(wl_handle_t handle, size_t address, void* out, size_t size) {
  return in_pieces(size, [&](void* buffer, size_t at, size_t length) {
    const esp_err_t error = __real_wl_read(handle, address + at, buffer, length);
    std::memcpy(static_cast<char*>(out) + at, buffer, length);
    return error;
  });
}

esp_err_t __wrap_wl_write(wl_handle_t handle, size_t address, const void* data, size_t size) {
  return in_pieces(size, [&](void* buffer, size_t at, size_t length) {
    std::memcpy(buffer, static_cast<const char*>(data) + at, length);
    return __real_wl_write(handle, address + at, buffer, length);
  });
}

}  // extern "C"

#endif
