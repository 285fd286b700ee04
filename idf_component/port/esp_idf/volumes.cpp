// LittleFS on flash and FAT on the card, both through the VFS.
#include <dirent.h>
#include <driver/sdmmc_host.h>
#include <esp_littlefs.h>
#include <esp_vfs_fat.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>

#include "platform_share.hpp"
#include "port.hpp"
#include "util/log.hpp"

namespace nimbus::port {
namespace {

constexpr const char* kFlashPartition = "littlefs";
constexpr const char* kFlashRoot = "/flash";
constexpr const char* kCardRoot = "/sd";

// One operation at a time, because neither filesystem renames or removes an open file safely.
class VfsVolume final : public Volume {
 public:
  VfsVolume(const char* root, uint64_t (*count_free)()) : root_(root), count_free_(count_free) {}

  std::optional<size_t> size(const std::string& path) override {
    std::lock_guard guard(lock_);
    struct stat info;
    if (stat((root_ + path).c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return std::nullopt;
    return info.st_size;
  }

  bool read(const std::string& path, size_t offset, char* out, size_t length) override {
    return with_file(path, O_RDONLY, [&](int file) {
      return lseek(file, offset, SEEK_SET) >= 0 && ::read(file, out, length) == ssize_t(length);
    });
  }

  bool append(const std::string& path, std::string_view data) override {
    return with_file(path, O_WRONLY | O_CREAT | O_APPEND, [&](int file) {
      return write(file, data.data(), data.size()) == ssize_t(data.size());
    });
  }

  bool rename(const std::string& from, const std::string& to) override {
    std::lock_guard guard(lock_);
    return ::rename((root_ + from).c_str(), (root_ + to).c_str()) == 0;
  }

  bool remove(const std::string& path) override {
    std::lock_guard guard(lock_);
    return unlink((root_ + path).c_str()) == 0;
  }

  bool make_folder(const std::string& path) override {
    std::lock_guard guard(lock_);
    return mkdir((root_ + path).c_str(), 0777) == 0 || errno == EEXIST;
  }

  bool list(const std::string& path, const std::function<void(const char*)>& visit) override {
    std::lock_guard guard(lock_);
    DIR* folder = opendir((root_ + path).c_str());
    if (!folder) return false;
    while (const dirent* entry = readdir(folder)) visit(entry->d_name);
    return closedir(folder) == 0;
  }

  uint64_t free_bytes() override { return count_free_(); }

 private:
  // Closing a file commits it, on both filesystems.
  template <typename Use>
  bool with_file(const std::string& path, int flags, Use use) {
    std::lock_guard guard(lock_);
    const int file = open((root_ + path).c_str(), flags, 0666);
    if (file < 0) return false;
    const bool used = use(file);
    return close(file) == 0 && used;
  }

  const std::string root_;
  uint64_t (*const count_free_)();
  Mutex lock_;
};

uint64_t free_on_flash() {
  size_t total = 0, used = 0;
  return esp_littlefs_info(kFlashPartition, &total, &used) == ESP_OK ? total - used : 0;
}

uint64_t free_on_card() {
  uint64_t total = 0, available = 0;
  return esp_vfs_fat_info(kCardRoot, &total, &available) == ESP_OK ? available : 0;
}

Volume* mount_flash() {
  const esp_idf::PlatformShare share;
  esp_vfs_littlefs_conf_t config{};
  config.base_path = kFlashRoot;
  config.partition_label = kFlashPartition;
  esp_err_t error = esp_vfs_littlefs_register(&config);
  // The component reports a passing lack of memory like damage, so it gets two tries.
  if (error != ESP_OK) error = esp_vfs_littlefs_register(&config);
  if (error == ESP_FAIL) {
    log_warning("littlefs", "no filesystem, formatting");
    config.format_if_mount_failed = true;
    error = esp_vfs_littlefs_register(&config);
  }
  if (error != ESP_OK) log_error("littlefs", "cannot mount: %s", esp_err_to_name(error));
  return new VfsVolume(kFlashRoot, free_on_flash);
}

// A card without a filesystem counts as absent. It is never formatted.
bool mount_card() {
  const esp_idf::PlatformShare share;
  [[maybe_unused]] esp_vfs_fat_mount_config_t config{};
  config.max_files = 2;
#if defined(CONFIG_NIMBUS_CARD_PARTITION)
  wl_handle_t levelling = WL_INVALID_HANDLE;
  return esp_vfs_fat_spiflash_mount_rw_wl(kCardRoot, "card", &config, &levelling) == ESP_OK;
#elif defined(CONFIG_NIMBUS_CARD_SDMMC)
  const sdmmc_host_t host = SDMMC_HOST_DEFAULT();
  sdmmc_slot_config_t slot = SDMMC_SLOT_CONFIG_DEFAULT();
  slot.width = 1;
  slot.clk = gpio_num_t(CONFIG_NIMBUS_CARD_CLK);
  slot.cmd = gpio_num_t(CONFIG_NIMBUS_CARD_CMD);
  slot.d0 = gpio_num_t(CONFIG_NIMBUS_CARD_D0);
  slot.flags |= SDMMC_SLOT_FLAG_INTERNAL_PULLUP;
  sdmmc_card_t* card = nullptr;
  return esp_vfs_fat_sdmmc_mount(kCardRoot, &host, &slot, &config, &card) == ESP_OK;
#else
  return false;
#endif
}

}  // namespace

Volume& flash() {
  static Volume* const volume = mount_flash();
  return *volume;
}

Volume* card() {
  static Volume* const volume = mount_card() ? new VfsVolume(kCardRoot, free_on_card) : nullptr;
  return volume;
}

}  // namespace nimbus::port
