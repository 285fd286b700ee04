// The SD card: a host folder that gives no more than FAT does. A rename does not replace, and a
// write lands a sector at a time, so a power cut can leave a part of it.
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <mutex>
#include <vector>

#include "fallible_volume.hpp"
#include "host.hpp"
#include "port.hpp"
#include "scheduler.hpp"
#include "tripwire.hpp"

namespace nimbus::posix {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSector = 512;

class CardVolume final : public port::Volume {
 public:
  std::optional<size_t> size(const std::string& path) override {
    const Operation operation(*this);
    const auto bytes = fs::file_size(root_ + path, error_);
    return error_ ? std::nullopt : std::optional<size_t>(bytes);
  }

  bool read(const std::string& path, size_t offset, char* out, size_t length) override {
    const Operation operation(*this);
    spend_us(length * read_ns_ / 1000);
    const int file = open((root_ + path).c_str(), O_RDONLY | O_CLOEXEC);
    const bool whole = file >= 0 && pread(file, out, length, offset) == ssize_t(length);
    close(file);
    return whole;
  }

  bool append(const std::string& path, std::string_view data) override {
    const Operation operation(*this);
    const int file = open((root_ + path).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0) return false;
    int64_t room = count_free();
    while (!data.empty() && room > 0) {
      const size_t to_boundary = kSector - lseek(file, 0, SEEK_END) % kSector;
      const std::string_view piece = data.substr(0, std::min<int64_t>(to_boundary, room));
      spend_us(write_ns_ * kSector / 1000);
      if (power_fails_at("card sector")) {
        if (write(file, piece.data(), piece.size() / 2) < 0) host_failure("cannot write the card");
        lose_power();
      }
      if (write(file, piece.data(), piece.size()) != ssize_t(piece.size())) break;
      data.remove_prefix(piece.size());
      room -= piece.size();
      in_folders_ += piece.size();
    }
    close(file);
    return data.empty();
  }

  bool rename(const std::string& from, const std::string& to) override {
    const Operation operation(*this);
    if (fs::exists(root_ + to, error_)) return false;
    count_atomic_write("card rename");
    fs::rename(root_ + from, root_ + to, error_);
    return !error_;
  }

  bool remove(const std::string& path) override {
    const Operation operation(*this);
    if (const auto bytes = fs::file_size(root_ + path, error_); !error_) {
      count_atomic_write("card removal");
      in_folders_ -= bytes;
    }
    return fs::remove(root_ + path, error_);
  }

  bool make_folder(const std::string& path) override {
    const Operation operation(*this);
    fs::create_directory(root_ + path, error_);
    return !error_;
  }

  bool list(const std::string& path, const std::function<void(const char*)>& visit) override {
    std::lock_guard guard(lock_);
    spend_us(access_us_);
    std::vector<std::string> names;
    {
      // The visitor's own allocations are the device's.
      HostScope host;
      for (const auto& entry : fs::directory_iterator(root_ + path, error_)) {
        names.push_back(entry.path().filename());
      }
      if (error_) return false;
    }
    for (const std::string& name : names) visit(name.c_str());
    return true;
  }

  uint64_t free_bytes() override {
    const Operation operation(*this);
    return count_free();
  }

 private:
  template <typename Walker>
  int64_t bytes_below() {
    int64_t bytes = 0;
    for (const auto& entry : Walker(root_, error_)) {
      if (entry.is_regular_file(error_)) bytes += entry.file_size(error_);
    }
    return bytes;
  }

  // The firmware's own files are tallied. Those at the top are someone else's, and may come and go.
  int64_t count_free() {
    return std::max<int64_t>(capacity_ - in_folders_ - bytes_below<fs::directory_iterator>(), 0);
  }

  struct Operation {
    explicit Operation(CardVolume& volume) : guard(volume.lock_) { spend_us(volume.access_us_); }

    std::lock_guard<port::Mutex> guard;
    HostScope host;
  };

  const std::string root_ = setting("NIMBUS_CARD");
  const int64_t access_us_ = number_setting("NIMBUS_CARD_ACCESS_US");
  const int64_t read_ns_ = number_setting("NIMBUS_CARD_READ_NS_PER_BYTE");
  const int64_t write_ns_ = number_setting("NIMBUS_CARD_WRITE_NS_PER_BYTE");
  port::Mutex lock_;
  std::error_code error_;
  const int64_t capacity_ = number_setting("NIMBUS_CARD_BYTES");
  int64_t in_folders_ =
      bytes_below<fs::recursive_directory_iterator>() - bytes_below<fs::directory_iterator>();
};

}  // namespace
}  // namespace nimbus::posix

nimbus::port::Volume* nimbus::port::card() {
  if (!posix::has_setting("NIMBUS_CARD")) return nullptr;
  posix::HostScope host;
  static posix::CardVolume volume;
  static posix::FallibleVolume fallible(volume, "card", true);
  return &fallible;
}
