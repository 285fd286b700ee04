// The wall clock, standard input and output as the UART, and the host's sockets as they are. It
// needs no harness, so the firmware can be the only program of a virtual machine.
#pragma once

#include "outside.hpp"

namespace nimbus::posix {

class FreeRunning final : public Outside {
 public:
  FreeRunning();

  int64_t now_us() override;
  void idle(int64_t wake_us, const std::vector<port::Watch>& watches) override;
  bool is_ready(int socket, bool writable) override;
  void uart_write(std::string_view bytes) override;

  int bind(int socket, const sockaddr* address, socklen_t length) override;
  int listen(int socket) override { return __real_listen(socket, SOMAXCONN); }
  int accept(int socket) override;
  int connect(int socket, const sockaddr* address, socklen_t length) override;
  ssize_t send(int socket, const void* data, size_t length) override;
  ssize_t recv(int socket, void* out, size_t capacity) override;
  void closing(int) override {}

 private:
  void request_reset() override;

  int64_t boot_us_ = 0;
};

}  // namespace nimbus::posix
