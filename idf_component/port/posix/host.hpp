// The line between the emulated chip and the process that hosts it.
#pragma once

#include <cstdint>

namespace nimbus::posix {

// While true, `new` and malloc draw on the chip's heaps.
extern bool charging_device;

#ifdef NIMBUS_RACES
extern "C" void AnnotateIgnoreWritesBegin(const char* file, int line);
extern "C" void AnnotateIgnoreWritesEnd(const char* file, int line);
#else
inline void AnnotateIgnoreWritesBegin(const char*, int) {}
inline void AnnotateIgnoreWritesEnd(const char*, int) {}
#endif

// Keeps the emulator's own allocations out of the firmware's figures, and its own data out of the
// search for races.
class HostScope {
 public:
  HostScope() : was_charging_(charging_device) {
    charging_device = false;
    AnnotateIgnoreWritesBegin("", 0);
  }
  ~HostScope() {
    AnnotateIgnoreWritesEnd("", 0);
    charging_device = was_charging_;
  }
  HostScope(const HostScope&) = delete;

 private:
  bool was_charging_;
};

// The board profile and the run's settings come as NIMBUS_* environment variables, which are
// there before any static constructor runs. A missing one ends the process with a message.
const char* setting(const char* name);
int64_t number_setting(const char* name);
bool has_setting(const char* name);

// Without destructors, but with the coverage counts saved.
[[noreturn]] void end_process(int status);
// For a failure of the host, as opposed to one of the firmware.
[[noreturn]] void host_failure(const char* what);

}  // namespace nimbus::posix
