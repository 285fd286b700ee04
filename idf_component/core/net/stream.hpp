// A two-way byte stream that never blocks, and its plain TCP form.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "port.hpp"

namespace nimbus {

// One point in time for a whole operation, so that retries and slow peers cannot extend it.
class Deadline {
 public:
  explicit Deadline(int64_t from_now_ms = 0) : at_ms_(port::uptime_ms() + from_now_ms) {}
  int64_t left_ms() const { return at_ms_ - port::uptime_ms(); }
  bool passed() const { return left_ms() <= 0; }

 private:
  int64_t at_ms_;
};

class Stream {
 public:
  static constexpr int kClosed = -1;

  virtual ~Stream() = default;
  // Both return the bytes moved, 0 when that would block, or kClosed.
  virtual int read(char* out, size_t capacity) = 0;
  virtual int write(std::string_view data) = 0;
  virtual port::Watch watch(bool writable) = 0;

  // False when the deadline has passed.
  bool wait(bool writable, Deadline deadline);
  bool write_all(std::string_view data, Deadline deadline);
};

// nullptr on failure.
std::unique_ptr<Stream> connect_tcp(const std::string& host, uint16_t port, Deadline deadline);

class Listener {
 public:
  virtual ~Listener() = default;
  // nullptr when nobody is waiting.
  virtual std::unique_ptr<Stream> accept() = 0;
  virtual port::Watch watch() = 0;
};

// nullptr on failure.
std::unique_ptr<Listener> listen_tcp(uint16_t port);

}  // namespace nimbus
