#include "net/tunnel.hpp"

#include <algorithm>
#include <mutex>

#include "util/base64.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr std::string_view kMark = "\xFE";
constexpr size_t kPayloadMax = 360;
constexpr size_t kFrameMax = 512;
constexpr size_t kConsoleBacklogMax = 4096;
constexpr int64_t kIdleMs = 60000;

Tunnel* the_tunnel = nullptr;

void send_frame(std::string_view kind, int64_t id, std::string_view rest = "") {
  port::uart_write({kMark, kind, " ", std::to_string(id), " ", rest, "\n"});
}

size_t take_front(Buffer& from, char* out, size_t capacity) {
  const size_t length = from.view().copy(out, capacity);
  from.drop_front(length);
  return length;
}

}  // namespace

class Tunnel::End final : public Stream {
 public:
  // Call it with the tunnel's lock held.
  End(Tunnel& tunnel, int64_t id) : tunnel_(tunnel), id_(id), channel_(tunnel.channels_[id]) {
    channel_.reader = &signal_;
  }

  ~End() override {
    send_frame("C", id_);
    std::lock_guard guard(tunnel_.lock_);
    tunnel_.channels_.erase(id_);
  }

  int read(char* out, size_t capacity) override {
    std::lock_guard guard(tunnel_.lock_);
    if (!channel_.received.ok()) return kClosed;
    if (channel_.received.empty()) return channel_.is_closed ? kClosed : 0;
    return take_front(channel_.received, out, capacity);
  }

  int write(std::string_view data) override {
    if (std::lock_guard guard(tunnel_.lock_); channel_.is_closed) return kClosed;
    data = data.substr(0, kPayloadMax);
    send_frame("D", id_, to_base64(data));
    return data.size();
  }

  port::Watch watch(bool) override { return {-1, false, &signal_}; }

 private:
  Tunnel& tunnel_;
  const int64_t id_;
  Channel& channel_;
  port::Signal signal_;
};

class Tunnel::Doorway final : public Listener {
 public:
  explicit Doorway(Tunnel& tunnel) : tunnel_(tunnel) {}

  std::unique_ptr<Stream> accept() override {
    std::lock_guard guard(tunnel_.lock_);
    for (const auto& [id, channel] : tunnel_.channels_) {
      if (!channel.reader) return std::make_unique<End>(tunnel_, id);
    }
    return nullptr;
  }

  port::Watch watch() override { return {-1, false, &tunnel_.arrival_signal_}; }

 private:
  Tunnel& tunnel_;
};

void Tunnel::start() {
  the_tunnel = new Tunnel;
  port::uart_write({kMark, "R\n"});
  port::start_task("tunnel", kStack, [] { the_tunnel->run(); });
}

Tunnel* Tunnel::instance() { return the_tunnel; }

std::unique_ptr<Stream> Tunnel::connect(std::string_view host) {
  std::unique_lock guard(lock_);
  const int64_t id = next_id_;
  next_id_ += 2;
  auto stream = std::make_unique<End>(*this, id);
  guard.unlock();
  send_frame("O", id, host);
  return stream;
}

std::unique_ptr<Listener> Tunnel::listen() { return std::make_unique<Doorway>(*this); }

size_t Tunnel::read_console(char* out, size_t capacity, int64_t timeout_ms) {
  const auto take = [&] {
    std::lock_guard guard(lock_);
    return take_front(console_input_, out, capacity);
  };
  if (const size_t length = take()) return length;
  const port::Watch watch{-1, false, &console_signal_};
  port::wait_any(&watch, 1, timeout_ms);
  return take();
}

void Tunnel::take_frame(std::string_view frame) {
  const std::string_view kind = take_until(frame, ' ');
  const int64_t id = parse_integer(take_until(frame, ' ')).value_or(0);
  std::lock_guard guard(lock_);
  if (kind == "O") {
    channels_[id];
    return arrival_signal_.notify();
  }
  const auto found = channels_.find(id);
  if (found == channels_.end()) return;
  Channel& channel = found->second;
  channel.received << from_base64(frame);
  channel.is_closed |= kind == "C";
  if (channel.reader) channel.reader->notify();
}

void Tunnel::run() {
  std::string frame;
  frame.reserve(kFrameMax);
  bool in_frame = false;
  for (char input[128];;) {
    for (const char byte : std::string_view(input, port::uart_read(input, sizeof input, kIdleMs))) {
      if (byte == kMark[0]) {
        in_frame = true;
        frame.clear();
      } else if (!in_frame) {
        std::lock_guard guard(lock_);
        if (console_input_.size() < kConsoleBacklogMax)
          console_input_ << std::string_view(&byte, 1);
        console_signal_.notify();
      } else if (byte == '\n') {
        in_frame = false;
        take_frame(frame);
        port::uart_write({kMark, "A\n"});
      } else if (frame.size() < kFrameMax) {
        frame += byte;
      }
    }
  }
}

}  // namespace nimbus
