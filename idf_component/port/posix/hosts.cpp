#include "hosts.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <vector>

#include "host.hpp"
#include "util/text.hpp"

namespace nimbus::posix {
namespace {

// 198.18.0.1, of a range that is set aside for tests.
constexpr uint32_t kFirstAddress = 0xC6120001;

struct Host {
  std::string name;
  uint16_t port, loopback_port;
  uint32_t address;
};

const std::vector<Host>& hosts() {
  static const std::vector<Host> listed = [] {
    std::vector<Host> all;
    for (std::string_view rest = setting("NIMBUS_HOSTS"); !rest.empty();) {
      const auto number = [&](char end) {
        return static_cast<uint16_t>(parse_integer(take_until(rest, end)).value_or(0));
      };
      Host host{std::string(take_until(rest, ':')), number('='), number(' '), 0};
      const auto same = [&](const Host& other) { return other.name == host.name; };
      host.address = kFirstAddress + (std::find_if(all.begin(), all.end(), same) - all.begin());
      all.push_back(host);
    }
    return all;
  }();
  return listed;
}

std::string as_text(uint32_t address) { return inet_ntoa({htonl(address)}); }

void note_refusal(const std::string& what) {
  static std::set<std::string> noted;
  if (!noted.insert(what).second) return;
  std::ofstream(setting("NIMBUS_REFUSALS"), std::ios::app) << what << "\n";
}

}  // namespace

std::optional<std::string> resolve(const char* name) {
  if (in_addr numeric; !has_setting("NIMBUS_HOSTS") || inet_aton(name, &numeric)) return name;
  for (const Host& host : hosts()) {
    if (host.name == lowercase(name)) return as_text(host.address);
  }
  note_refusal(lowercase(name));
  return std::nullopt;
}

std::optional<sockaddr_in> server_for(const sockaddr_in& dialled) {
  if (!has_setting("NIMBUS_HOSTS")) return dialled;
  const uint32_t address = ntohl(dialled.sin_addr.s_addr);
  const uint16_t port = ntohs(dialled.sin_port);
  std::string name = as_text(address);
  for (const Host& host : hosts()) {
    if (address == host.address) name = host.name;
    if (address == INADDR_LOOPBACK ? port == host.loopback_port
                                   : address == host.address && port == host.port) {
      return sockaddr_in{AF_INET, htons(host.loopback_port), {htonl(INADDR_LOOPBACK)}, {}};
    }
  }
  note_refusal(name + ":" + std::to_string(port));
  return std::nullopt;
}

}  // namespace nimbus::posix
