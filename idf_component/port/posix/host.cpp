#include "host.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

extern "C" void __gcov_dump();

namespace nimbus::posix {

bool charging_device = false;

bool has_setting(const char* name) { return std::getenv(name) != nullptr; }

const char* setting(const char* name) {
  if (const char* value = std::getenv(name)) return value;
  std::fputs(name, stderr);
  std::fputs(" is not set. Start this program with `nimbus-emu run --target native`.\n", stderr);
  _exit(2);
}

int64_t number_setting(const char* name) { return std::strtoll(setting(name), nullptr, 10); }

void end_process(int status) {
#ifdef NIMBUS_DEBUG
  charging_device = false;
  if (has_setting("GCOV_PREFIX")) __gcov_dump();
#endif
  _exit(status);
}

void host_failure(const char* what) {
  for (const char* part : {what, ": ", static_cast<const char*>(std::strerror(errno)), "\n"}) {
    std::fputs(part, stderr);
  }
  _exit(3);
}

}  // namespace nimbus::posix
