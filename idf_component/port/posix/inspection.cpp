#include "inspection.hpp"

#include "call_stack.hpp"
#include "debugger.hpp"
#include "host.hpp"
#include "task.hpp"

namespace nimbus::posix {
namespace {

const char* reason_of(const Wait& wait) {
  if (wait.lock) return "lock";
  if (wait.uart) return "console";
  return wait.watch_count ? "event" : "time";
}

}  // namespace

void note_tasks(const char* occasion) {
  if (!has_setting("NIMBUS_TRACE")) return;
  for (const Task& task : all_tasks()) {
    const bool is_current = &task == &current_task();
    const Task* holder = task.wait.lock ? task.wait.lock->holder : nullptr;
    const char* reason = task.wait.until_us == kRunning ? "nothing" : reason_of(task.wait);
    write_note({occasion, task.name, reason, holder ? holder->name : "-"},
               is_current ? current_site() : site_of(task.context));
  }
}

void stop_with_finding() {
  stop_for_debugger();
  end_process(4);
}

}  // namespace nimbus::posix
