#include "free_running.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include "host.hpp"

namespace nimbus::posix {
namespace {

pollfd watch_of(int socket, bool writable) {
  return {socket, short(writable ? POLLOUT : POLLIN), 0};
}

}  // namespace

FreeRunning::FreeRunning() { boot_us_ = now_us(); }

int64_t FreeRunning::now_us() {
  using namespace std::chrono;
  return duration_cast<microseconds>(steady_clock::now().time_since_epoch()).count() - boot_us_;
}

void FreeRunning::idle(int64_t wake_us, const std::vector<port::Watch>& watches) {
  std::vector<pollfd> polled = {watch_of(STDIN_FILENO, false)};
  for (const port::Watch& watch : watches) polled.push_back(watch_of(watch.socket, watch.writable));
  poll(polled.data(), polled.size(),
       std::clamp<int64_t>((wake_us - now_us()) / 1000 + 1, 0, 60000));
  if (!polled[0].revents) return;
  char bytes[1024];
  const ssize_t got = read(STDIN_FILENO, bytes, sizeof bytes);
  if (got == 0) _exit(0);
  if (got > 0) uart_input.append(bytes, got);
}

bool FreeRunning::is_ready(int socket, bool writable) {
  pollfd polled = watch_of(socket, writable);
  return poll(&polled, 1, 0) > 0;
}

void FreeRunning::uart_write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) _exit(0);
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

int FreeRunning::bind(int socket, const sockaddr* address, socklen_t length) {
  return __real_bind(socket, address, length);
}

int FreeRunning::accept(int socket) { return accept4(socket, nullptr, nullptr, SOCK_CLOEXEC); }

int FreeRunning::connect(int socket, const sockaddr* address, socklen_t length) {
  return __real_connect(socket, address, length);
}

ssize_t FreeRunning::send(int socket, const void* data, size_t length) {
  return __real_send(socket, data, length, MSG_NOSIGNAL);
}

ssize_t FreeRunning::recv(int socket, void* out, size_t capacity) {
  return __real_recv(socket, out, capacity, 0);
}

void FreeRunning::request_reset() {
  // A timer and a panic's blocked signals would both carry over into the new program.
  const itimerval stopped{};
  setitimer(ITIMER_PROF, &stopped, nullptr);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  setenv("NIMBUS_SOFT_RESET", "1", 1);
  execl(program_invocation_name, program_invocation_name, nullptr);
  host_failure("cannot restart");
}

}  // namespace nimbus::posix
