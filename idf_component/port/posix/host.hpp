// The line between the emulated chip and the process that hosts it.
#pragma once

#include <cstdint>

namespace nimbus::posix {

// While true, `new` and malloc draw on the chip's heaps.
extern bool charging_device;

// Keeps the emulator's own allocations out of the firmware's figures.
class HostScope {
 public:
  HostScope() : was_charging_(charging_device) { charging_device = false; }
  ~HostScope() { charging_device = was_charging_; }
  HostScope(const HostScope&) = delete;

 private:
  bool was_charging_;
};

// The board profile and the run's settings come as NIMBUS_* environment variables, which are
// there before any static constructor runs. A missing one ends the process with a message.
const char* setting(const char* name);
int64_t number_setting(const char* name);
bool has_setting(const char* name);

// For a failure of the host, as opposed to one of the firmware.
[[noreturn]] void host_failure(const char* what);

}  // namespace nimbus::posix
