#include "control_socket.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "host.hpp"
#include "outside.hpp"
#include "panic.hpp"

namespace nimbus::posix {

void ControlSocket::send(std::string_view data) {
  while (!data.empty()) {
    const ssize_t sent = __real_send(socket_, data.data(), data.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) end_process(0);
    if (sent > 0) data.remove_prefix(sent);
  }
}

void ControlSocket::receive() {
  static char chunk[64 * 1024];
  alignas(cmsghdr) char extra[CMSG_SPACE(sizeof passed_)];
  iovec part{chunk, sizeof chunk};
  msghdr message{nullptr, 0, &part, 1, extra, sizeof extra, 0};
  const ssize_t got = recvmsg(socket_, &message, 0);
  if (got < 0 && errno == EINTR) return;
  if (got <= 0) end_process(0);
  received_.erase(0, std::exchange(already_read_, 0));
  received_.append(chunk, got);
  if (const cmsghdr* header = CMSG_FIRSTHDR(&message)) {
    std::memcpy(passed_, CMSG_DATA(header), sizeof passed_);
  }
}

std::string ControlSocket::read(size_t bytes) {
  while (received_.size() - already_read_ < bytes) receive();
  return received_.substr(std::exchange(already_read_, already_read_ + bytes), bytes);
}

std::string ControlSocket::read_line() {
  while (received_.find('\n', already_read_) == received_.npos) receive();
  std::string line = read(received_.find('\n', already_read_) - already_read_);
  ++already_read_;
  return line;
}

void ControlSocket::branch() {
  std::signal(SIGCHLD, SIG_IGN);
  const pid_t copy = fork();
  if (copy < 0) host_failure("cannot fork");
  if (copy == 0) {
    dup2(passed_[0], socket_);
    dup2(passed_[1], STDERR_FILENO);
    watch_for_spinning();
    send(std::to_string(getpid()) + "\n");
  }
  for (const int descriptor : passed_) __real_close(descriptor);
}

}  // namespace nimbus::posix
