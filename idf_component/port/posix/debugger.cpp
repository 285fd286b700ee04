#include "debugger.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <iterator>

#include "host.hpp"
#include "outside.hpp"
#include "task.hpp"

// The harness's gdb script reads these. The list ends with nullptr.
extern "C" {
nimbus::posix::Task* nimbus_tasks[65];
}

namespace nimbus::posix {
namespace {

constexpr int kAttachPolls = 6000;
constexpr int kPollUs = 10000;

bool is_traced() {
  static char status[4096];
  const int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  const ssize_t length = read(file, status, sizeof status - 1);
  __real_close(file);
  status[std::max<ssize_t>(length, 0)] = 0;
  return length > 0 && !std::strstr(status, "TracerPid:\t0\n");
}

}  // namespace

void prepare_debugger() {
  if (!has_setting("NIMBUS_GDB")) return;
  // gdb is this process's sibling, which Yama would otherwise keep out.
  prctl(PR_SET_PTRACER, getppid());
  if (std::strcmp(setting("NIMBUS_GDB"), "start") == 0) stop_for_debugger();
}

void stop_for_debugger() {
  if (!has_setting("NIMBUS_GDB")) return;
  HostScope host;
  if (!is_traced()) outside().ask_for_debugger();
  for (int polls = 0; !is_traced(); usleep(kPollUs)) {
    if (++polls == kAttachPolls) host_failure("gdb did not attach");
  }
  std::raise(SIGTRAP);
}

void list_for_debugger(Task& task) {
  static size_t count = 0;
  if (count + 1 < std::size(nimbus_tasks)) nimbus_tasks[count++] = &task;
}

}  // namespace nimbus::posix
