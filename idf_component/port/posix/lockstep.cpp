#include "lockstep.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "host.hpp"
#include "tripwire.hpp"
#include "util/text.hpp"

namespace nimbus::posix {
namespace {

// The most that either side leaves unread, which any socket buffer holds without blocking.
constexpr uint64_t kWindow = 32 * 1024;

uint16_t port_of(int socket, int (*name)(int, sockaddr*, socklen_t*)) {
  sockaddr_in address{};
  socklen_t length = sizeof address;
  name(socket, reinterpret_cast<sockaddr*>(&address), &length);
  return ntohs(address.sin_port);
}

// Waits for the kernel to catch up with what the harness has announced.
void await(int socket, short event) {
  pollfd watched{socket, event, 0};
  while (poll(&watched, 1, -1) < 0) continue;
}

ssize_t fail_with(int error) {
  errno = error;
  return -1;
}

std::string record_of(uint32_t id, uint64_t sent, uint64_t received, const char* state) {
  return " " + std::to_string(id) + " " + std::to_string(sent) + " " + std::to_string(received) +
         " " + state;
}

bool send_all(int socket, std::string_view data) {
  while (!data.empty()) {
    const ssize_t sent = __real_send(socket, data.data(), data.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) return false;
    sent < 0 ? await(socket, POLLOUT) : data.remove_prefix(sent);
  }
  return true;
}

std::string read_line(int socket) {
  std::string line;
  static char chunk[4096];
  while (line.empty() || line.back() != '\n') {
    const ssize_t got = __real_recv(socket, chunk, sizeof chunk, 0);
    // The harness has gone, and nothing may outlive it.
    if (got == 0 || (got < 0 && errno != EINTR)) _exit(0);
    if (got > 0) line.append(chunk, got);
  }
  line.pop_back();
  return line;
}

}  // namespace

Lockstep::Connection* Lockstep::connection_of(int socket) {
  for (auto& [id, connection] : connections_) {
    if (connection.socket == socket) return &connection;
  }
  return nullptr;
}

bool Lockstep::has_news() const {
  const auto changed = [](const auto& entry) { return entry.second.changed; };
  return !uart_output_.empty() || !closed_records_.empty() ||
         std::any_of(connections_.begin(), connections_.end(), changed);
}

void Lockstep::report(const char* state) {
  std::string line = state;
  line += " " + std::to_string(now_us_) + " " + std::to_string(http_port_) + " ";
  line += to_hex(reinterpret_cast<const uint8_t*>(uart_output_.data()), uart_output_.size());
  line += uart_output_.empty() ? "-" : "";
  line += closed_records_;
  for (auto& [id, connection] : connections_) {
    if (connection.changed) line += record_of(id, connection.sent, connection.received, "o");
    connection.changed = false;
    connection.reported_sent = connection.sent;
  }
  uart_output_.clear();
  closed_records_.clear();
  if (!send_all(control_, line + "\n")) _exit(0);
}

void Lockstep::obey() {
  const std::string line = read_line(control_);
  std::string_view rest = line;
  const auto number = [&] { return parse_integer(take_until(rest, ' ')).value_or(0); };
  limit_us_ = number();
  for (std::string_view hex = take_until(rest, ' '); hex.size() >= 2; hex.remove_prefix(2)) {
    uart_input += static_cast<char>(hex_digit(hex[0]) * 16 + hex_digit(hex[1]));
  }
  while (!rest.empty()) {
    Connection& connection = connections_[number()];
    connection.announced = number();
    connection.peer_state = take_until(rest, ' ')[0];
    // The harness holds data back until it hears how much has been read.
    connection.changed =
        connection.peer_state == 'm' && connection.received == connection.announced;
  }
}

void Lockstep::idle(int64_t wake_us, const std::vector<port::Watch>&) {
  if (!has_news() && now_us_ < limit_us_) {
    now_us_ = std::min(wake_us, limit_us_);
    return;
  }
  report("idle");
  obey();
}

void Lockstep::request_reset() {
  report("reset");
  read_line(control_);
}

bool Lockstep::is_ready(int socket, bool writable) {
  if (unanswered_.count(socket)) return false;
  if (socket == listener_) return connection_of(-1) != nullptr;
  const Connection* connection = connection_of(socket);
  if (!connection || connection->peer_state == 'c') return true;
  return writable ? connection->sent - connection->reported_sent < kWindow
                  : connection->received < connection->announced;
}

// The harness learns the port from the next report, so parallel runs cannot collide.
int Lockstep::bind(int socket, const sockaddr*, socklen_t) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (__real_bind(socket, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) return -1;
  listener_ = socket;
  http_port_ = port_of(socket, getsockname);
  return 0;
}

int Lockstep::accept(int socket) {
  while (connection_of(-1)) {
    await(socket, POLLIN);
    const int client = __real_accept(socket, nullptr, nullptr);
    if (client < 0) continue;
    const auto found = connections_.find(uint32_t{port_of(client, getpeername)} << 16 | http_port_);
    if (found != connections_.end()) return found->second.socket = client;
    // Not the harness: its bytes could not be counted.
    __real_close(client);
  }
  return fail_with(EAGAIN);
}

int Lockstep::connect(int socket, const sockaddr* address, socklen_t length) {
  const auto* target = reinterpret_cast<const sockaddr_in*>(address);
  if (address->sa_family != AF_INET || target->sin_addr.s_addr != htonl(INADDR_LOOPBACK)) {
    return fail_with(ENETUNREACH);
  }
  const Blockage blockage = blockage_at(ntohs(target->sin_port));
  if (blockage == Blockage::Refused) return fail_with(ECONNREFUSED);
  if (blockage == Blockage::Silent) {
    unanswered_.insert(socket);
    return fail_with(EINPROGRESS);
  }
  const int flags = fcntl(socket, F_GETFL);
  fcntl(socket, F_SETFL, flags & ~O_NONBLOCK);
  if (__real_connect(socket, address, length) != 0) return -1;
  fcntl(socket, F_SETFL, flags);
  const uint32_t id = uint32_t{port_of(socket, getsockname)} << 16 | ntohs(target->sin_port);
  connections_[id].socket = socket;
  connections_[id].changed = true;
  return 0;
}

ssize_t Lockstep::send(int socket, const void* data, size_t length) {
  Connection* connection = connection_of(socket);
  if (!connection || connection->peer_state == 'c') return fail_with(EPIPE);
  length = std::min<uint64_t>(length, kWindow - (connection->sent - connection->reported_sent));
  if (length == 0) return fail_with(EAGAIN);
  if (!send_all(socket, {static_cast<const char*>(data), length})) return -1;
  connection->sent += length;
  connection->changed = true;
  return length;
}

ssize_t Lockstep::recv(int socket, void* out, size_t capacity) {
  Connection* connection = connection_of(socket);
  if (!connection) return fail_with(ENOTCONN);
  const size_t length = std::min<uint64_t>(capacity, connection->announced - connection->received);
  if (length == 0) return connection->peer_state == 'c' ? 0 : fail_with(EAGAIN);
  for (size_t done = 0; done < length;) {
    const ssize_t got = __real_recv(socket, static_cast<char*>(out) + done, length - done, 0);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) return fail_with(ECONNRESET);
    got < 0 ? await(socket, POLLIN) : void(done += got);
  }
  connection->received += length;
  connection->changed |= connection->peer_state == 'm';
  return length;
}

void Lockstep::closing(int socket) {
  unanswered_.erase(socket);
  const auto is_it = [&](const auto& entry) { return entry.second.socket == socket; };
  const auto found = std::find_if(connections_.begin(), connections_.end(), is_it);
  if (found == connections_.end()) return;
  // Unread bytes would turn the close into a reset, which could discard bytes already counted.
  static char unread[4096];
  while (recv(socket, unread, sizeof unread) > 0) continue;
  closed_records_ += record_of(found->first, found->second.sent, found->second.received, "c");
  connections_.erase(found);
}

}  // namespace nimbus::posix
