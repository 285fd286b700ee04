#include "radio.hpp"

#include <utility>

#include "port.hpp"
#include "tripwire.hpp"

namespace nimbus {
namespace {

constexpr int kSignalDbm = -55;

void (*tell_firmware)(const char*, int) = nullptr;
int reason_told = -1;

}  // namespace

bool posix::notice_link() {
  const int reason = link_down_reason();
  if (tell_firmware && std::exchange(reason_told, reason) != reason) {
    tell_firmware(reason ? "" : port::network_address().c_str(), reason);
  }
  return reason == 0;
}

void port::network_start(const std::string&, const std::string&,
                         void (*on_address)(const char*, int)) {
  tell_firmware = on_address;
  reason_told = -1;
  posix::notice_link();
}

std::string port::network_address() { return posix::link_down_reason() ? "0.0.0.0" : "127.0.0.1"; }
int port::signal_strength_dbm() { return posix::link_down_reason() ? 0 : kSignalDbm; }

}  // namespace nimbus
