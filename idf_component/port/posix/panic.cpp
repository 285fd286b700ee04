#include "panic.hpp"

#include <execinfo.h>
#include <sys/time.h>
#include <ucontext.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "debugger.hpp"
#include "host.hpp"
#include "inspection.hpp"
#include "outside.hpp"
#include "sanitizer.hpp"
#include "scheduler.hpp"
#include "util/log.hpp"

namespace nimbus::posix {
namespace {

// The host is many times faster than the chip, so this much of its CPU time is far beyond 8 s.
// Sanitized code is slower, and a report must not be cut short.
constexpr int kSpinSeconds = kInstrumented ? 20 : 2;
constexpr int kFramesMax = 32;
// The frames of the signal handler and its helpers, which a backtrace leaves out.
constexpr int kOwnFrames = 2;

template <typename... Arguments>
void print(const char* format, Arguments... arguments) {
  char line[160];
  std::snprintf(line, sizeof line, format, arguments...);
  print_line(line);
}

// The firmware's own frames. Those of shared libraries lie above 4 GB.
__attribute__((noinline)) int collect_frames(unsigned (&frames)[kFramesMax]) {
  void* found[kFramesMax];
  const int total = backtrace(found, kFramesMax);
  int count = 0;
  for (int index = kOwnFrames; index < total; ++index) {
    const auto address = reinterpret_cast<uintptr_t>(found[index]);
    // After the signal's own frame and the PC come return addresses, which lie past their call.
    if (address <= UINT32_MAX) frames[count++] = address - (index > kOwnFrames + 1);
  }
  return count;
}

void report_watchdog() {
  const char* watched = watched_task();
  // Any other spinning task starves the idle task, which ESP-IDF watches too.
  const bool is_watched = watched && std::strcmp(watched, running_task()) == 0;
  log_error("task_wdt",
            "Task watchdog got triggered. The following tasks/users did not reset the "
            "watchdog in time:");
  log_error("task_wdt", " - %s (CPU 0)", is_watched ? watched : "IDLE0");
  log_error("task_wdt", "Tasks currently running:");
  log_error("task_wdt", "CPU 0: %s", running_task());
  log_error("task_wdt", "Aborting.");
}

const char* exception_name(int signal, [[maybe_unused]] const ucontext_t& context) {
  if (signal == SIGILL) return "IllegalInstruction";
  if (signal == SIGFPE) return "IntegerDivideByZero";
#ifdef __x86_64__
  if (context.uc_mcontext.gregs[REG_ERR] & 2) return "StoreProhibited";
#endif
  return "LoadProhibited";
}

bool is_spinning() {
  static uint64_t last_idle_count = 0;
  static int still_seconds = 0;
  still_seconds = idle_count() == last_idle_count ? still_seconds + 1 : 0;
  last_idle_count = idle_count();
  return still_seconds >= kSpinSeconds;
}

void on_signal(int signal, siginfo_t* details, void* context) {
  if (signal == SIGPROF && !is_spinning()) return;
  HostScope host;
  stop_for_debugger();
  unsigned frames[kFramesMax] = {};
  const int count = collect_frames(frames);
  if (signal == SIGPROF || signal == SIGALRM) {
    report_watchdog();
    note_tasks("watchdog");
  } else if (signal == SIGABRT) {
    print("\r\nabort() was called at PC 0x%08x on core 0", frames[0]);
  } else if (signal == SIGSEGV && is_in_stack_guard(details->si_addr)) {
    print("\r\n***ERROR*** A stack overflow in task %s has been detected.", running_task());
  } else {
    print("\r\nGuru Meditation Error: Core  0 panic'ed (%s). Exception was unhandled.",
          exception_name(signal, *static_cast<ucontext_t*>(context)));
  }
  outside().uart_write("\r\nBacktrace:");
  for (int index = 0; index < count; ++index) {
    char frame[32];
    std::snprintf(frame, sizeof frame, " 0x%08x:0x00000000", frames[index]);
    outside().uart_write(frame);
  }
  print_line("\r\n\r\nRebooting...");
  outside().reset();
}

}  // namespace

void install_panic_handlers() {
  // backtrace() loads its unwinder on first use, which a handler must not do.
  void* frame = nullptr;
  backtrace(&frame, 1);
  // A stack of their own, because the task's may be the one that overflowed.
  static char handler_stack[128 * 1024];
  const stack_t stack{handler_stack, 0, sizeof handler_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigemptyset(&action.sa_mask);
  sigaddset(&action.sa_mask, SIGPROF);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGALRM, SIGPROF}) {
    handle_signal(signal, action);
  }
  watch_for_spinning();
}

void watch_for_spinning() {
  const itimerval every_cpu_second{{1, 0}, {1, 0}};
  setitimer(ITIMER_PROF, &every_cpu_second, nullptr);
}

void panic_watchdog() {
  for (;;) std::raise(SIGALRM);
}

void panic_corrupt_heap(const void* block) {
  print("CORRUPT HEAP: bad or freed block at %p", block);
  std::abort();
}

void panic_no_stack(const char* task) {
  log_error("port", "no memory for the stack of %s", task);
  std::abort();
}

}  // namespace nimbus::posix
