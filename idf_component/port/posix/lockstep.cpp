#include "lockstep.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "debugger.hpp"
#include "heap_owners.hpp"
#include "host.hpp"
#include "inspection.hpp"
#include "radio.hpp"
#include "tripwire.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus::posix {
namespace {

// The most that a connection takes before the harness has had its turn.
constexpr size_t kWindow = 32 * 1024;
constexpr int64_t kPorts = 65536;

ssize_t fail_with(int error) {
  errno = error;
  return -1;
}

}  // namespace

Lockstep::Connections::iterator Lockstep::find(int socket) {
  return std::find_if(connections_.begin(), connections_.end(), [&](const auto& entry) {
    return entry.second.socket == socket && !entry.second.is_closed;
  });
}

bool Lockstep::has_news() const {
  const auto changed = [](const auto& entry) { return entry.second.changed; };
  return !uart_output_.empty() || std::any_of(connections_.begin(), connections_.end(), changed);
}

void Lockstep::report(const char* state) {
  std::string line = state + (" " + std::to_string(now_us_)) + (listener_ < 0 ? " 0 " : " 1 ");
  line += std::to_string(uart_output_.size());
  std::string bytes = std::exchange(uart_output_, {});
  // Closed ones first: the firmware may have hung up in order to dial again.
  for (const bool is_closed : {true, false}) {
    for (auto& [id, connection] : connections_) {
      if (connection.is_closed != is_closed || !std::exchange(connection.changed, false)) continue;
      line += " " + std::to_string(id) + " " + std::to_string(connection.outgoing.size());
      line += is_closed ? " c" : " o";
      bytes += std::exchange(connection.outgoing, {});
    }
  }
  for (auto each = connections_.begin(); each != connections_.end();) {
    each = each->second.is_closed ? connections_.erase(each) : std::next(each);
  }
  control_.send(line + "\n" + bytes);
}

void Lockstep::obey() {
  std::string line;
  while (!std::isdigit((line = control_.read_line())[0])) {
    if (line == "branch") control_.branch();
    if (line == "debug") stop_for_debugger();
    if (line != "inspect") continue;
    note_tasks("task");
    HeapOwners::note_all();
    control_.send("\n");
  }
  std::string_view rest = line;
  const auto number = [&] { return parse_integer(take_until(rest, ' ')).value_or(0); };
  limit_us_ = number();
  uart_input += control_.read(number());
  while (!rest.empty()) {
    Connection& connection = connections_[number()];
    connection.incoming.erase(0, std::exchange(connection.already_read, 0));
    connection.incoming += control_.read(number());
    connection.is_peer_gone = take_until(rest, ' ') == "c";
  }
  if (notice_link()) return;
  for (auto& entry : connections_) entry.second.is_peer_gone = true;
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
  // The reset clears this figure, and the firmware has had no chance to print it.
  const size_t lowest = port::heap_stats(port::Memory::Internal).lowest_free;
  log_info("port", "reset with minheap=%zu", lowest);
  HeapOwners::note_all();
  report("reset");
  control_.read_line();
}

bool Lockstep::is_ready(int socket, bool writable) {
  if (unanswered_.count(socket)) return false;
  if (socket == listener_) return find(-1) != connections_.end();
  const auto found = find(socket);
  if (found == connections_.end() || found->second.is_peer_gone) return true;
  const Connection& connection = found->second;
  return writable ? connection.outgoing.size() < kWindow
                  : connection.already_read < connection.incoming.size();
}

int Lockstep::bind(int, const sockaddr*, socklen_t) { return 0; }

int Lockstep::listen(int socket) {
  listener_ = socket;
  return 0;
}

// The host's socket is never connected. It only takes the firmware's options.
int Lockstep::accept(int) {
  const auto waiting = find(-1);
  if (waiting == connections_.end()) return fail_with(EAGAIN);
  return waiting->second.socket = __real_socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

int Lockstep::connect(int socket, const sockaddr* address, socklen_t) {
  const auto* target = reinterpret_cast<const sockaddr_in*>(address);
  if (address->sa_family != AF_INET || target->sin_addr.s_addr != htonl(INADDR_LOOPBACK) ||
      link_down_reason()) {
    return fail_with(ENETUNREACH);
  }
  const Blockage blockage = blockage_at(ntohs(target->sin_port));
  Connection& connection = connections_[++dialled_ * kPorts + ntohs(target->sin_port)];
  connection.socket = socket;
  connection.changed = true;
  // The harness hears of it all the same, and so knows that its fault was met.
  connection.is_closed = blockage != Blockage::None;
  if (blockage == Blockage::Refused) return fail_with(ECONNREFUSED);
  if (blockage == Blockage::None) return 0;
  unanswered_.insert(socket);
  return fail_with(EINPROGRESS);
}

ssize_t Lockstep::send(int socket, const void* data, size_t length) {
  const auto found = find(socket);
  if (found == connections_.end() || found->second.is_peer_gone) return fail_with(EPIPE);
  Connection& connection = found->second;
  length = std::min(length, kWindow - connection.outgoing.size());
  if (length == 0) return fail_with(EAGAIN);
  if (found->first % kPorts) note_request();
  HostScope host;
  connection.outgoing.append(static_cast<const char*>(data), length);
  connection.changed = true;
  return length;
}

ssize_t Lockstep::recv(int socket, void* out, size_t capacity) {
  const auto found = find(socket);
  if (found == connections_.end()) return fail_with(ENOTCONN);
  Connection& connection = found->second;
  const size_t length =
      connection.incoming.copy(static_cast<char*>(out), capacity, connection.already_read);
  if (length == 0) return connection.is_peer_gone ? 0 : fail_with(EAGAIN);
  connection.already_read += length;
  return length;
}

void Lockstep::closing(int socket) {
  unanswered_.erase(socket);
  if (const auto found = find(socket); found != connections_.end()) {
    found->second.is_closed = found->second.changed = true;
  }
}

}  // namespace nimbus::posix
