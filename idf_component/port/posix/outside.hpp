// What lies outside the chip: time, the serial line, the network and the reset line.
#pragma once

#include <netdb.h>
#include <sys/select.h>
#include <sys/socket.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "port.hpp"

// The host's own socket calls. The linker sends the firmware's to `sockets.cpp`.
extern "C" {
int __real_getaddrinfo(const char* host, const char* port, const addrinfo* hints, addrinfo** found);
int __real_socket(int domain, int type, int protocol);
int __real_bind(int socket, const sockaddr* address, socklen_t length);
int __real_listen(int socket, int backlog);
int __real_accept(int socket, sockaddr* address, socklen_t* length);
int __real_connect(int socket, const sockaddr* address, socklen_t length);
ssize_t __real_send(int socket, const void* data, size_t length, int flags);
ssize_t __real_recv(int socket, void* out, size_t capacity, int flags);
int __real_select(int count, fd_set* readable, fd_set* writable, fd_set* failed, timeval* timeout);
int __real_close(int descriptor);
}

namespace nimbus::posix {

class Outside {
 public:
  virtual ~Outside() = default;

  // Microseconds since this boot.
  virtual int64_t now_us() = 0;
  // Called when every task is blocked. Returns at `wake_us`, or earlier if anything may be ready.
  virtual void idle(int64_t wake_us, const std::vector<port::Watch>& watches) = 0;
  virtual bool is_ready(int socket, bool writable) = 0;
  virtual void uart_write(std::string_view bytes) = 0;
  virtual void ask_for_debugger() {}
  [[noreturn]] void reset() {
    for (;;) request_reset();
  }

  virtual int bind(int socket, const sockaddr* address, socklen_t length) = 0;
  virtual int listen(int socket) = 0;
  virtual int accept(int socket) = 0;
  virtual int connect(int socket, const sockaddr* address, socklen_t length) = 0;
  virtual ssize_t send(int socket, const void* data, size_t length) = 0;
  virtual ssize_t recv(int socket, void* out, size_t capacity) = 0;
  virtual void closing(int socket) = 0;

  // Received and not yet read.
  std::string uart_input;

 private:
  virtual void request_reset() = 0;
};

Outside& outside();

}  // namespace nimbus::posix
