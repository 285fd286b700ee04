#include "util/buffer.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "port.hpp"

namespace nimbus {

void* allocate_bulk(size_t bytes) {
  return port::allocate(port::has_psram() ? port::Memory::Psram : port::Memory::Internal, bytes);
}

Buffer::Buffer(Buffer&& other) noexcept { *this = std::move(other); }

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  if (this == &other) return *this;
  port::release(data_);
  data_ = std::exchange(other.data_, nullptr);
  size_ = std::exchange(other.size_, 0);
  capacity_ = std::exchange(other.capacity_, 0);
  failed_ = std::exchange(other.failed_, false);
  return *this;
}

Buffer::~Buffer() { port::release(data_); }

char* Buffer::extend(size_t bytes) {
  if (failed_) return nullptr;
  if (!data_ || size_ + bytes > capacity_) {
    const size_t capacity = std::max({size_ + bytes, capacity_ * 2, size_t{64}});
    auto* grown = static_cast<char*>(allocate_bulk(capacity));
    if (!grown) {
      failed_ = true;
      return nullptr;
    }
    if (data_) std::memcpy(grown, data_, size_);
    port::release(data_);
    data_ = grown;
    capacity_ = capacity;
  }
  size_ += bytes;
  return data_ + size_ - bytes;
}

Buffer& Buffer::operator<<(std::string_view text) {
  if (text.empty()) return *this;
  if (char* end = extend(text.size())) std::memcpy(end, text.data(), text.size());
  return *this;
}

Buffer& Buffer::operator<<(int64_t number) {
  char digits[24];
  const char* end = std::to_chars(digits, digits + sizeof digits, number).ptr;
  return *this << std::string_view(digits, end - digits);
}

Buffer& Buffer::operator<<(const Buffer& other) {
  if (!other.ok()) fail();
  return *this << other.view();
}

void Buffer::truncate(size_t bytes) { size_ = std::min(size_, bytes); }

void Buffer::drop_front(size_t bytes) {
  bytes = std::min(size_, bytes);
  size_ -= bytes;
  if (size_) std::memmove(data_, data_ + bytes, size_);
}

}  // namespace nimbus
