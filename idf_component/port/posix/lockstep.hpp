// Virtual time. The firmware and the harness take turns, and tell each other over a control socket
// how many bytes they have put on each connection. A socket is readable when announced bytes are
// unread, never because the kernel says so, which makes a run the same under any load.
//
//   harness:  <run until, us> <serial input, hex> {<connection> <sent> <o|m|c>}
//   firmware: <idle|reset> <now, us> <HTTP port> <serial output, hex>
//             {<connection> <sent> <received> <o|c>}
//
// Each is one line; "-" is no serial data. A connection is client port * 65536 + server port, and
// is open, open with more waiting to be sent, or closed. Only changed connections are listed.
#pragma once

#include <map>
#include <set>
#include <string>

#include "outside.hpp"

namespace nimbus::posix {

class Lockstep final : public Outside {
 public:
  explicit Lockstep(int control_socket) : control_(control_socket) {}

  int64_t now_us() override { return now_us_; }
  void idle(int64_t wake_us, const std::vector<port::Watch>& watches) override;
  bool is_ready(int socket, bool writable) override;
  void uart_write(std::string_view bytes) override { uart_output_ += bytes; }

  int bind(int socket, const sockaddr* address, socklen_t length) override;
  int accept(int socket) override;
  int connect(int socket, const sockaddr* address, socklen_t length) override;
  ssize_t send(int socket, const void* data, size_t length) override;
  ssize_t recv(int socket, void* out, size_t capacity) override;
  void closing(int socket) override;

 private:
  struct Connection {
    // -1 until it is accepted.
    int socket = -1;
    uint64_t sent = 0, received = 0;
    uint64_t reported_sent = 0, announced = 0;
    char peer_state = 'o';
    bool changed = false;
  };

  void request_reset() override;
  Connection* connection_of(int socket);
  bool has_news() const;
  void report(const char* state);
  void obey();

  int control_;
  int64_t now_us_ = 0;
  int64_t limit_us_ = 0;
  int listener_ = -1;
  uint16_t http_port_ = 0;
  std::string uart_output_;
  std::string closed_records_;
  std::map<uint32_t, Connection> connections_;
  // Sockets whose connect will never finish.
  std::set<int> unanswered_;
};

}  // namespace nimbus::posix
