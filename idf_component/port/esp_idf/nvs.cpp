#include <nvs.h>
#include <nvs_flash.h>

#include "nvs_start.hpp"
#include "platform_share.hpp"
#include "port.hpp"
#include "util/log.hpp"

namespace nimbus {
namespace {

class Namespace {
 public:
  Namespace(const char* name, nvs_open_mode_t mode) {
    esp_idf::start_nvs();
    is_open = nvs_open(name, mode, &handle) == ESP_OK;
  }
  ~Namespace() {
    if (is_open) nvs_close(handle);
  }

  nvs_handle_t handle = 0;
  bool is_open;
};

}  // namespace

// A partition that does not open is reported, never erased: it holds the owner's keys. A failure
// is not remembered either, so the next use tries again.
void esp_idf::start_nvs() {
  const PlatformShare share;
  if (const esp_err_t error = nvs_flash_init(); error != ESP_OK) {
    log_error("nvs", "cannot open the partition: %s", esp_err_to_name(error));
  }
}

std::optional<std::string> port::nvs_get(const char* space, const char* key, NvsType type) {
  const Namespace opened(space, NVS_READONLY);
  if (!opened.is_open) return std::nullopt;
  const auto read = [&](char* out, size_t& length) {
    return type == NvsType::String ? nvs_get_str(opened.handle, key, out, &length)
                                   : nvs_get_blob(opened.handle, key, out, &length);
  };
  // Another task may store a longer value between the two reads.
  for (size_t length = 0; read(nullptr, length) == ESP_OK;) {
    std::string value(length, '\0');
    const esp_err_t error = read(value.data(), length);
    if (error == ESP_ERR_NVS_INVALID_LENGTH) continue;
    if (error != ESP_OK) break;
    value.resize(type == NvsType::String ? length - 1 : length);
    return value;
  }
  return std::nullopt;
}

bool port::nvs_set(const char* space, const char* key, NvsType type, std::string_view value) {
  const Namespace opened(space, NVS_READWRITE);
  if (!opened.is_open) return false;
  const esp_err_t error = type == NvsType::String
                              ? nvs_set_str(opened.handle, key, std::string(value).c_str())
                              : nvs_set_blob(opened.handle, key, value.data(), value.size());
  return error == ESP_OK && nvs_commit(opened.handle) == ESP_OK;
}

bool port::nvs_erase(const char* space) {
  const Namespace opened(space, NVS_READWRITE);
  return opened.is_open && nvs_erase_all(opened.handle) == ESP_OK &&
         nvs_commit(opened.handle) == ESP_OK;
}

}  // namespace nimbus
