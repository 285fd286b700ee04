// Virtual time. The firmware and the harness take turns on one control socket, which also carries
// the bytes of the serial line and of every connection. The kernel's own timing so plays no part,
// which makes a run the same under any load.
//
//   harness:  <run until, us> <serial bytes> {<connection> <bytes> <o|c>}
//   firmware: <idle|reset> <now, us> <listening, 0|1> <serial bytes> {<connection> <bytes> <o|c>}
//
// Each is a line of numbers, followed by the bytes that it counts. A connection is a running number
// * 65536 + the port that the firmware dialled, or 0 for its own server. It is open or closed, and
// is listed only when it has changed.
//
// In place of its line the harness may send `branch` for a copy of the device, `inspect` for notes
// on the tasks and the heaps, or `debug` to stop it. The firmware sends `debug` to have gdb
// started.
#pragma once

#include <map>
#include <set>
#include <string>

#include "control_socket.hpp"
#include "outside.hpp"

namespace nimbus::posix {

class Lockstep final : public Outside {
 public:
  explicit Lockstep(int control_socket) : control_(control_socket) {}

  int64_t now_us() override { return now_us_; }
  void idle(int64_t wake_us, const std::vector<port::Watch>& watches) override;
  bool is_ready(int socket, bool writable) override;
  void uart_write(std::string_view bytes) override { uart_output_ += bytes; }
  void ask_for_debugger() override { control_.send("debug\n"); }

  int bind(int socket, const sockaddr* address, socklen_t length) override;
  int listen(int socket) override;
  int accept(int socket) override;
  int connect(int socket, const sockaddr* address, socklen_t length) override;
  ssize_t send(int socket, const void* data, size_t length) override;
  ssize_t recv(int socket, void* out, size_t capacity) override;
  void closing(int socket) override;

 private:
  struct Connection {
    // -1 until it is accepted.
    int socket = -1;
    std::string incoming, outgoing;
    size_t already_read = 0;
    bool is_peer_gone = false, is_closed = false, changed = false;
  };
  using Connections = std::map<int64_t, Connection>;

  void request_reset() override;
  Connections::iterator find(int socket);
  bool has_news() const;
  void report(const char* state);
  void obey();

  ControlSocket control_;
  int64_t now_us_ = 0;
  int64_t limit_us_ = 0;
  int listener_ = -1;
  int64_t dialled_ = 0;
  std::string uart_output_;
  Connections connections_;
  // Sockets whose connect will never finish.
  std::set<int> unanswered_;
};

}  // namespace nimbus::posix
