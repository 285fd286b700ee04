// The hosts that exist for emulated firmware. The harness lists them in NIMBUS_HOSTS, as words of
// the form NAME:PORT=LOOPBACK_PORT, and reads what else was dialled from the file NIMBUS_REFUSALS.
#pragma once

#include <netinet/in.h>

#include <optional>
#include <string>

namespace nimbus::posix {

// The numeric address of a listed name, or of a numeric one.
std::optional<std::string> resolve(const char* name);

// The loopback address that serves `dialled`, if any does.
std::optional<sockaddr_in> server_for(const sockaddr_in& dialled);

}  // namespace nimbus::posix
