// The firmware's socket calls, redirected here by the linker. Each socket costs internal heap, as
// it does in lwIP.
#include <algorithm>
#include <cerrno>
#include <map>

#include "host.hpp"
#include "outside.hpp"
#include "port.hpp"

using namespace nimbus;
using posix::HostScope;
using posix::outside;

namespace {

// The harness connects while the firmware is stopped, so the queue must never be full.
constexpr int kBacklog = 1024;

std::map<int, void*> network_buffers;

int charge(int socket) {
  if (socket < 0) return socket;
  static const size_t bytes = posix::number_setting("NIMBUS_SOCKET_BYTES");
  if (void* buffer = port::allocate(port::Memory::Internal, bytes)) {
    network_buffers[socket] = buffer;
    return socket;
  }
  outside().closing(socket);
  __real_close(socket);
  errno = ENOBUFS;
  return -1;
}

}  // namespace

extern "C" {

// Numbers only: emulated firmware never asks a name server.
int __wrap_getaddrinfo(const char* host, const char* port, const addrinfo* hints,
                       addrinfo** found) {
  addrinfo numeric = hints ? *hints : addrinfo{};
  numeric.ai_flags |= AI_NUMERICHOST | AI_NUMERICSERV;
  return __real_getaddrinfo(host, port, &numeric, found);
}

int __wrap_socket(int domain, int type, int protocol) {
  HostScope host;
  return charge(__real_socket(domain, type | SOCK_CLOEXEC, protocol));
}

int __wrap_bind(int socket, const sockaddr* address, socklen_t length) {
  return outside().bind(socket, address, length);
}

int __wrap_listen(int socket, int) { return __real_listen(socket, kBacklog); }

int __wrap_accept(int socket, sockaddr*, socklen_t*) {
  HostScope host;
  return charge(outside().accept(socket));
}

int __wrap_connect(int socket, const sockaddr* address, socklen_t length) {
  HostScope host;
  return outside().connect(socket, address, length);
}

ssize_t __wrap_send(int socket, const void* data, size_t length, int) {
  return outside().send(socket, data, length);
}

ssize_t __wrap_recv(int socket, void* out, size_t capacity, int) {
  return outside().recv(socket, out, capacity);
}

// The core selects only to ask whether one socket has connected.
int __wrap_select(int count, fd_set* readable, fd_set* writable, fd_set* failed, timeval* timeout) {
  if (!outside().is_ready(count - 1, true)) return 0;
  return __real_select(count, readable, writable, failed, timeout);
}

int __wrap_close(int descriptor) {
  HostScope host;
  if (const auto buffer = network_buffers.extract(descriptor)) {
    port::release(buffer.mapped());
    outside().closing(descriptor);
  }
  return __real_close(descriptor);
}

}  // extern "C"
