// The firmware's socket calls, redirected here by the linker. Each socket costs internal heap, as
// it does in lwIP.
#include <algorithm>
#include <cerrno>
#include <map>

#include "host.hpp"
#include "hosts.hpp"
#include "outside.hpp"
#include "port.hpp"
#include "scheduler.hpp"

using namespace nimbus;
using posix::HostScope;
using posix::outside;

namespace {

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

// Emulated firmware never asks a name server.
int __wrap_getaddrinfo(const char* host, const char* port, const addrinfo* hints,
                       addrinfo** found) {
  HostScope scope;
  const auto address = host ? posix::resolve(host) : std::nullopt;
  if (host && !address) return EAI_NONAME;
  addrinfo numeric = hints ? *hints : addrinfo{};
  numeric.ai_flags |= AI_NUMERICHOST | AI_NUMERICSERV;
  return __real_getaddrinfo(host ? address->c_str() : nullptr, port, &numeric, found);
}

int __wrap_socket(int domain, int type, int protocol) {
  HostScope host;
  return charge(__real_socket(domain, type | SOCK_CLOEXEC, protocol));
}

int __wrap_bind(int socket, const sockaddr* address, socklen_t length) {
  return outside().bind(socket, address, length);
}

int __wrap_listen(int socket, int) { return outside().listen(socket); }

int __wrap_accept(int socket, sockaddr*, socklen_t*) {
  HostScope host;
  return charge(outside().accept(socket));
}

int __wrap_connect(int socket, const sockaddr* address, socklen_t length) {
  HostScope host;
  if (address->sa_family != AF_INET) return outside().connect(socket, address, length);
  if (const auto server = posix::server_for(*reinterpret_cast<const sockaddr_in*>(address))) {
    return outside().connect(socket, reinterpret_cast<const sockaddr*>(&*server), sizeof *server);
  }
  errno = ECONNREFUSED;
  return -1;
}

ssize_t __wrap_send(int socket, const void* data, size_t length, int) {
  posix::maybe_switch();
  return outside().send(socket, data, length);
}

ssize_t __wrap_recv(int socket, void* out, size_t capacity, int) {
  posix::maybe_switch();
  HostScope host;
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
