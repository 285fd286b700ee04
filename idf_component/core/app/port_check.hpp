// A test hook that holds the port under it to what port.hpp promises, so that one set of checks
// runs on every port.
#pragma once

#include "agent/inbox.hpp"

namespace nimbus {

// Prints a line for each broken promise, then `PORTCHECK passed=<n> failed=<n>`. It takes about
// three seconds of the watched task, and needs the turn task to be idle.
void check_port(Inbox& inbox);

}  // namespace nimbus
