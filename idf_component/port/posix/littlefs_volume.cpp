// The flash filesystem: real littlefs on the image, with esp_littlefs's default geometry.
#include <lfs.h>

#include <mutex>
#include <utility>

#include "fallible_volume.hpp"
#include "flash_chip.hpp"
#include "host.hpp"
#include "port.hpp"
#include "scheduler.hpp"
#include "tripwire.hpp"
#include "util/log.hpp"

namespace nimbus::posix {
namespace {

constexpr size_t kBlock = 4096;

class LittlefsVolume final : public port::Volume {
 public:
  LittlefsVolume() {
    config_.context = this;
    config_.read = read_block;
    config_.prog = program_block;
    config_.erase = erase_block;
    config_.sync = [](const lfs_config*) { return 0; };
    config_.read_size = config_.prog_size = config_.lookahead_size = 128;
    config_.block_size = kBlock;
    config_.block_count = partition_.size / kBlock;
    config_.block_cycles = config_.cache_size = 512;
    if (set_up(lfs_mount)) return;
    log_warning("littlefs", "no filesystem, formatting");
    if (!set_up(lfs_format) || !set_up(lfs_mount)) std::abort();
  }

  std::optional<size_t> size(const std::string& path) override {
    const Operation operation(*this);
    lfs_info info;
    if (lfs_stat(&lfs_, path.c_str(), &info) != 0 || info.type != LFS_TYPE_REG) return std::nullopt;
    return info.size;
  }

  bool read(const std::string& path, size_t offset, char* out, size_t length) override {
    return with_file(path, LFS_O_RDONLY, [&](lfs_file_t* file) {
      return lfs_file_seek(&lfs_, file, offset, LFS_SEEK_SET) >= 0 &&
             lfs_file_read(&lfs_, file, out, length) == lfs_ssize_t(length);
    });
  }

  bool append(const std::string& path, std::string_view data) override {
    return with_file(path, LFS_O_WRONLY | LFS_O_CREAT | LFS_O_APPEND, [&](lfs_file_t* file) {
      return lfs_file_write(&lfs_, file, data.data(), data.size()) == lfs_ssize_t(data.size());
    });
  }

  bool rename(const std::string& from, const std::string& to) override {
    const Operation operation(*this);
    return lfs_rename(&lfs_, from.c_str(), to.c_str()) == 0;
  }

  bool remove(const std::string& path) override {
    const Operation operation(*this);
    return lfs_remove(&lfs_, path.c_str()) == 0;
  }

  bool make_folder(const std::string& path) override {
    const Operation operation(*this);
    const int result = lfs_mkdir(&lfs_, path.c_str());
    return result == 0 || result == LFS_ERR_EXIST;
  }

  bool list(const std::string& path, const std::function<void(const char*)>& visit) override {
    const Operation operation(*this);
    lfs_dir_t folder;
    if (lfs_dir_open(&lfs_, &folder, path.c_str()) != 0) return false;
    for (lfs_info info; lfs_dir_read(&lfs_, &folder, &info) > 0;) {
      const std::string_view name = info.name;
      if (name != "." && name != "..") visit(info.name);
    }
    return lfs_dir_close(&lfs_, &folder) == 0;
  }

  uint64_t free_bytes() override {
    const Operation operation(*this);
    const lfs_ssize_t used = lfs_fs_size(&lfs_);
    return used < 0 || lfs_size_t(used) > config_.block_count
               ? 0
               : uint64_t{config_.block_count - used} * kBlock;
  }

 private:
  // A lack of memory restarts the device, or it would pass for a blank flash and be formatted.
  bool set_up(int (*step)(lfs_t*, const lfs_config*)) {
    // When an allocation fails, littlefs frees the buffers that the last call left in here again.
    lfs_ = {};
    const int result = step(&lfs_, &config_);
    if (result != LFS_ERR_NOMEM) return result == 0;
    log_error("littlefs", "out of memory");
    std::abort();
  }

  // Holds the filesystem for as long as the chip would have been busy.
  struct Operation {
    explicit Operation(LittlefsVolume& of) : volume(of), guard(of.lock_) {}
    ~Operation() { spend_us(std::exchange(volume.busy_ns_, 0) / 1000); }

    LittlefsVolume& volume;
    std::lock_guard<port::Mutex> guard;
  };

  template <typename Use>
  bool with_file(const std::string& path, int flags, Use use) {
    const Operation operation(*this);
    lfs_file_t file;
    if (lfs_file_open(&lfs_, &file, path.c_str(), flags) != 0) return false;
    const bool used = use(&file);
    return lfs_file_close(&lfs_, &file) == 0 && used;
  }

  void write(const char* medium, size_t offset, const void* data, size_t length) {
    const bool is_torn = power_fails_at(medium);
    partition_.write(offset, data, is_torn ? length / 2 : length);
    if (is_torn) lose_power();
  }

  static LittlefsVolume& of(const lfs_config* config) {
    return *static_cast<LittlefsVolume*>(config->context);
  }

  static int read_block(const lfs_config* config, lfs_block_t block, lfs_off_t offset, void* out,
                        lfs_size_t length) {
    of(config).partition_.read(block * kBlock + offset, out, length);
    of(config).busy_ns_ += length * of(config).read_ns_;
    return 0;
  }

  static int program_block(const lfs_config* config, lfs_block_t block, lfs_off_t offset,
                           const void* data, lfs_size_t length) {
    of(config).write("flash program", block * kBlock + offset, data, length);
    of(config).busy_ns_ += length * of(config).program_ns_;
    return 0;
  }

  static int erase_block(const lfs_config* config, lfs_block_t block) {
    HostScope host;
    static const std::string erased(kBlock, '\xFF');
    of(config).write("flash erase", block * kBlock, erased.data(), kBlock);
    of(config).busy_ns_ += of(config).erase_ns_;
    return 0;
  }

  Partition partition_{"NIMBUS_LITTLEFS_OFFSET", "NIMBUS_LITTLEFS_SIZE"};
  const int64_t read_ns_ = number_setting("NIMBUS_FLASH_READ_NS_PER_BYTE");
  const int64_t program_ns_ = number_setting("NIMBUS_FLASH_PROGRAM_NS_PER_BYTE");
  const int64_t erase_ns_ = number_setting("NIMBUS_FLASH_ERASE_US") * 1000;
  int64_t busy_ns_ = 0;
  port::Mutex lock_;
  lfs_config config_{};
  lfs_t lfs_{};
};

}  // namespace
}  // namespace nimbus::posix

nimbus::port::Volume& nimbus::port::flash() {
  static posix::LittlefsVolume volume;
  static posix::FallibleVolume fallible(volume, "flash", false);
  return fallible;
}
