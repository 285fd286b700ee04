// Memory for data whose size the input decides. It lives in PSRAM, and running out is an error
// to report, where a failed `new` restarts the device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace nimbus {

// PSRAM when the board has any, internal RAM otherwise.
void* allocate_bulk(size_t bytes);

// Growable bytes. After one failed allocation ok() stays false and appends do nothing, so a
// writer checks once at the end.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::string_view text) { *this << text; }
  Buffer(Buffer&& other) noexcept;
  Buffer& operator=(Buffer&& other) noexcept;
  ~Buffer();

  Buffer& operator<<(std::string_view text);
  Buffer& operator<<(int64_t number);
  // Appends another buffer and inherits its failure.
  Buffer& operator<<(const Buffer& other);
  // Adds `bytes` uninitialised bytes and returns them, or nullptr.
  char* extend(size_t bytes);
  void truncate(size_t bytes);
  void drop_front(size_t bytes);
  void fail() { failed_ = true; }

  bool ok() const { return !failed_; }
  bool empty() const { return size_ == 0; }
  size_t size() const { return size_; }
  char* data() { return data_; }
  std::string_view view() const { return {data_ ? data_ : "", size_}; }

 private:
  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  bool failed_ = false;
};

}  // namespace nimbus
