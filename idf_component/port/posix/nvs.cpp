// NVS with the real one's limits. Each write replaces the partition in one step, so it is atomic.
#include <cstring>

#include "flash_chip.hpp"
#include "host.hpp"
#include "nvs_format.hpp"
#include "port.hpp"
#include "scheduler.hpp"
#include "tripwire.hpp"

namespace nimbus::port {
namespace {

using namespace posix;

constexpr size_t kNameMax = 15;
constexpr size_t kStringLimit = 4000;

struct Nvs {
  Nvs() {
    std::string image(partition.size, '\0');
    partition.read(0, image.data(), image.size());
    contents = decode_nvs(image);
  }

  Partition partition{"NIMBUS_NVS_OFFSET", "NIMBUS_NVS_SIZE"};
  NvsContents contents;
};

Nvs& nvs() {
  static Nvs instance;
  return instance;
}

uint8_t code_of(NvsType type) {
  return type == NvsType::String ? NvsValue::kString : NvsValue::kBlob;
}

const NvsValue* find(const char* space, const char* key, NvsType type) {
  HostScope host;
  const auto found = nvs().contents.find({space, key});
  const bool matches = found != nvs().contents.end() && found->second.type == code_of(type);
  return matches ? &found->second : nullptr;
}

bool store(NvsContents contents) {
  const std::optional<std::string> image = encode_nvs(contents, nvs().partition.size);
  if (!image) return false;
  count_atomic_write("NVS");
  nvs().partition.write(0, image->data(), image->size());
  nvs().contents = std::move(contents);
  return true;
}

}  // namespace

std::optional<std::string> nvs_get(const char* space, const char* key, NvsType type) {
  maybe_switch();
  const Uninterrupted whole;
  const NvsValue* value = find(space, key, type);
  return value ? std::optional(value->data) : std::nullopt;
}

bool nvs_set(const char* space, const char* key, NvsType type, std::string_view value) {
  if (std::strlen(space) > kNameMax || std::strlen(key) > kNameMax) return false;
  if (type == NvsType::String && value.size() >= kStringLimit) return false;
  if (const NvsValue* old = find(space, key, type); old && old->data == value) return true;
  spend_us(number_setting("NIMBUS_NVS_WRITE_US"));
  if (storage_fails("nvs", "set")) return false;
  HostScope host;
  NvsContents changed = nvs().contents;
  changed[{space, key}] = {code_of(type), std::string(value)};
  return store(std::move(changed));
}

bool nvs_erase(const char* space) {
  spend_us(number_setting("NIMBUS_NVS_WRITE_US"));
  if (storage_fails("nvs", "erase")) return false;
  HostScope host;
  NvsContents kept;
  for (const auto& entry : nvs().contents) {
    if (entry.first.first != space) kept.insert(entry);
  }
  return store(std::move(kept));
}

}  // namespace nimbus::port
