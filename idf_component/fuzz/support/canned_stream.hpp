// A peer that sends fixed bytes, a piece at a time, and then closes.
#pragma once

#include <algorithm>
#include <string>

#include "net/stream.hpp"

namespace nimbus::fuzz {

class CannedStream : public Stream {
 public:
  explicit CannedStream(std::string_view bytes = "", size_t piece = SIZE_MAX)
      : bytes_(bytes), piece_(piece) {}

  int read(char* out, size_t capacity) override {
    const size_t length = bytes_.copy(out, std::min(capacity, piece_), sent_);
    sent_ += length;
    return length ? static_cast<int>(length) : kClosed;
  }
  int write(std::string_view data) override { return static_cast<int>(data.size()); }
  port::Watch watch(bool) override { return {}; }

 protected:
  std::string bytes_;

 private:
  size_t piece_;
  size_t sent_ = 0;
};

}  // namespace nimbus::fuzz
