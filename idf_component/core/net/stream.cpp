#include "net/stream.hpp"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace nimbus {
namespace {

constexpr int kBacklog = 16;

void enable(int socket, int level, int option) {
  const int on = 1;
  setsockopt(socket, level, option, &on, sizeof on);
}

class TcpStream : public Stream {
 public:
  explicit TcpStream(int socket) : socket_(socket) {
    fcntl(socket_, F_SETFL, O_NONBLOCK);
    enable(socket_, IPPROTO_TCP, TCP_NODELAY);
  }
  ~TcpStream() override { close(socket_); }

  int read(char* out, size_t capacity) override { return moved(recv(socket_, out, capacity, 0)); }
  int write(std::string_view data) override {
    return moved(send(socket_, data.data(), data.size(), MSG_NOSIGNAL));
  }
  port::Watch watch(bool writable) override { return {socket_, writable, nullptr}; }

  bool connect_to(const addrinfo& address, Deadline deadline) {
    if (connect(socket_, address.ai_addr, address.ai_addrlen) == 0) return true;
    if (errno != EINPROGRESS) return false;
    // A wait may end early.
    do {
      if (!wait(true, deadline)) return false;
    } while (!is_settled());
    int error = 0;
    socklen_t length = sizeof error;
    return getsockopt(socket_, SOL_SOCKET, SO_ERROR, &error, &length) == 0 && error == 0;
  }

 private:
  // A socket becomes writable when its handshake has succeeded or failed.
  bool is_settled() const {
    fd_set writable;
    FD_ZERO(&writable);
    FD_SET(socket_, &writable);
    timeval at_once{};
    return select(socket_ + 1, nullptr, &writable, nullptr, &at_once) > 0;
  }

  static int moved(ssize_t result) {
    if (result > 0) return static_cast<int>(result);
    return result < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : kClosed;
  }

  int socket_;
};

class TcpListener : public Listener {
 public:
  explicit TcpListener(int socket) : socket_(socket) { fcntl(socket_, F_SETFL, O_NONBLOCK); }
  ~TcpListener() override { close(socket_); }

  std::unique_ptr<Stream> accept() override {
    const int client = ::accept(socket_, nullptr, nullptr);
    return client < 0 ? nullptr : std::make_unique<TcpStream>(client);
  }
  port::Watch watch() override { return {socket_, false, nullptr}; }

 private:
  int socket_;
};

}  // namespace

bool Stream::wait(bool writable, Deadline deadline) {
  if (deadline.passed()) return false;
  const port::Watch watched = watch(writable);
  port::wait_any(&watched, 1, deadline.left_ms());
  return true;
}

bool Stream::write_all(std::string_view data, Deadline deadline) {
  while (!data.empty()) {
    const int written = write(data);
    if (written == kClosed || (written == 0 && !wait(true, deadline))) return false;
    data.remove_prefix(written);
  }
  return true;
}

std::unique_ptr<Stream> connect_tcp(const std::string& host, uint16_t port, Deadline deadline) {
  addrinfo hints{};
  hints.ai_family = AF_INET;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* address = nullptr;
  if (getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &address) != 0) {
    return nullptr;
  }
  std::unique_ptr<TcpStream> stream;
  if (const int client = socket(AF_INET, SOCK_STREAM, 0); client >= 0) {
    stream = std::make_unique<TcpStream>(client);
    if (!stream->connect_to(*address, deadline)) stream.reset();
  }
  freeaddrinfo(address);
  return stream;
}

std::unique_ptr<Listener> listen_tcp(uint16_t port) {
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  if (server < 0) return nullptr;
  auto listener = std::make_unique<TcpListener>(server);
  enable(server, SOL_SOCKET, SO_REUSEADDR);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  if (bind(server, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) return nullptr;
  if (listen(server, kBacklog) != 0) return nullptr;
  return listener;
}

}  // namespace nimbus
