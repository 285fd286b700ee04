#include "scheduler.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <limits>
#include <utility>
#include <vector>

#include "host.hpp"
#include "outside.hpp"
#include "panic.hpp"
#include "port.hpp"
#include "sanitizer.hpp"

namespace nimbus {

struct port::Mutex::State {
  bool held = false;
};

struct port::Signal::State {
  bool notified = false;
};

namespace posix {
namespace {

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();
constexpr size_t kGuardBytes = 64 * 1024;
// Sanitized frames are far larger than the chip's.
constexpr size_t kStackFactor = kSanitized ? 16 : 1;
constexpr char kStackPaint = static_cast<char>(0xA5);

// What a blocked task waits for. Any one of these wakes it.
struct Wait {
  int64_t until_us = 0;
  const port::Watch* watches = nullptr;
  size_t watch_count = 0;
  const bool* mutex_held = nullptr;
  bool uart = false;
};

struct Task {
  const char* name;
  std::function<void()> body;
  char* stack;
  size_t stack_bytes;
  Wait wait;
  ucontext_t context;
};

std::deque<Task> tasks;
Task* running = nullptr;
ucontext_t scheduler_context;
StackRange scheduler_stack;
volatile uint64_t idles = 0;

struct {
  Task* task = nullptr;
  int64_t timeout_us = 0;
  int64_t deadline_us = kNever;
  int64_t longest_gap_us = 0;
  bool expired = false;
} watchdog;

int64_t after_ms(int64_t duration) { return outside().now_us() + duration * 1000; }

bool is_satisfied(const Wait& wait) {
  if (outside().now_us() >= wait.until_us) return true;
  if (wait.mutex_held && !*wait.mutex_held) return true;
  if (wait.uart && !outside().uart_input.empty()) return true;
  return std::any_of(wait.watches, wait.watches + wait.watch_count, [](const port::Watch& watch) {
    return watch.signal ? watch.signal->state->notified
                        : outside().is_ready(watch.socket, watch.writable);
  });
}

void block(const Wait& wait) {
  if (!running) return;
  HostScope host;
  running->wait = wait;
  void* const state = leave_stack(scheduler_stack);
  swapcontext(&running->context, &scheduler_context);
  enter_stack(state);
  // Raised from here, so that the backtrace shows where the starved task is stuck.
  if (watchdog.expired) panic_watchdog();
}

void resume(Task& task) {
  running = &task;
  void* const state = leave_stack({task.stack, task.stack_bytes});
  swapcontext(&scheduler_context, &task.context);
  enter_stack(state);
  running = nullptr;
}

void enter_task() {
  scheduler_stack = enter_stack(nullptr);
  charging_device = true;
  running->body();
  // FreeRTOS also aborts when a task returns.
  std::abort();
}

void idle() {
  static std::vector<port::Watch> watches;
  watches.clear();
  int64_t wake_us = watchdog.deadline_us;
  for (const Task& task : tasks) {
    wake_us = std::min(wake_us, task.wait.until_us);
    watches.insert(watches.end(), task.wait.watches, task.wait.watches + task.wait.watch_count);
  }
  idles = idles + 1;
  outside().idle(wake_us, watches);
}

}  // namespace

void run_tasks() {
  charging_device = false;
  for (;;) {
    if (outside().now_us() >= watchdog.deadline_us) {
      watchdog.expired = true;
      resume(*watchdog.task);
    }
    bool ran = false;
    // By index, because a task may start another.
    for (size_t index = 0; index < tasks.size(); ++index) {
      if (!is_satisfied(tasks[index].wait)) continue;
      resume(tasks[index]);
      ran = true;
    }
    if (!ran) idle();
  }
}

void spend_us(int64_t duration) {
  if (duration > 0) block({outside().now_us() + duration});
}

const char* running_task() { return running ? running->name : "main"; }
const char* watched_task() { return watchdog.task ? watchdog.task->name : nullptr; }
uint64_t idle_count() { return idles; }

bool is_in_stack_guard(const void* address) {
  return running && address < running->stack && address >= running->stack - kGuardBytes;
}

}  // namespace posix

namespace port {

using namespace posix;

int64_t uptime_ms() { return outside().now_us() / 1000; }
void sleep_ms(int64_t duration) { spend_us(duration * 1000); }

void account_for(Work work) {
  constexpr int64_t kSpinSliceUs = 100000;
  spend_us(work == Work::Spin ? kSpinSliceUs : number_setting("NIMBUS_TLS_HANDSHAKE_US"));
}

void start_task(const char* name, size_t stack_bytes, std::function<void()> body) {
  // The heap pays for the stack. The memory that is used lies apart, behind its guard.
  if (!allocate(Memory::Internal, stack_bytes)) panic_no_stack(name);
  stack_bytes *= kStackFactor;
  HostScope host;
  void* mapped = mmap(nullptr, kGuardBytes + stack_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (mapped == MAP_FAILED || mprotect(mapped, kGuardBytes, PROT_NONE) != 0) {
    host_failure("cannot map a stack");
  }
  Task& task = tasks.emplace_back();
  task.name = name;
  task.body = std::move(body);
  task.stack = static_cast<char*>(mapped) + kGuardBytes;
  task.stack_bytes = stack_bytes;
  std::memset(task.stack, kStackPaint, stack_bytes);
  getcontext(&task.context);
  task.context.uc_stack = {task.stack, 0, stack_bytes};
  makecontext(&task.context, enter_task, 0);
  // Or ASan would forget the red zones on this stack at every switch to it.
  task.context.uc_stack = {};
}

// A red zone can still hold the paint.
__attribute__((no_sanitize_address)) size_t stack_headroom(const char* name) {
  for (const Task& task : tasks) {
    if (std::strcmp(task.name, name) != 0) continue;
    size_t unused = 0;
    while (unused < task.stack_bytes && task.stack[unused] == kStackPaint) ++unused;
    return unused / kStackFactor;
  }
  return 0;
}

Mutex::Mutex() : state_(new State) {}
Mutex::~Mutex() { delete state_; }
void Mutex::unlock() { state_->held = false; }

void Mutex::lock() {
  while (state_->held) block({kNever, nullptr, 0, &state_->held});
  state_->held = true;
}

bool Mutex::try_lock_for_ms(int64_t timeout) {
  if (state_->held) block({after_ms(timeout), nullptr, 0, &state_->held});
  return !std::exchange(state_->held, true);
}

Signal::Signal() : state(new State) {}
Signal::~Signal() { delete state; }
void Signal::notify() { state->notified = true; }

void wait_any(const Watch* watches, size_t count, int64_t timeout_ms) {
  block({after_ms(timeout_ms), watches, count});
  for (const Watch* watch = watches; watch != watches + count; ++watch) {
    if (watch->signal) watch->signal->state->notified = false;
  }
}

void watchdog_arm(int64_t timeout_ms) {
  watchdog.task = running;
  watchdog.timeout_us = timeout_ms * 1000;
  watchdog.deadline_us = after_ms(timeout_ms);
}

void watchdog_feed() {
  if (running != watchdog.task) return;
  const int64_t deadline_us = outside().now_us() + watchdog.timeout_us;
  watchdog.longest_gap_us = std::max(watchdog.longest_gap_us, deadline_us - watchdog.deadline_us);
  watchdog.deadline_us = deadline_us;
}

int64_t watchdog_longest_gap_ms() { return watchdog.longest_gap_us / 1000; }

size_t uart_read(char* out, size_t capacity, int64_t timeout_ms) {
  std::string& input = outside().uart_input;
  if (input.empty()) block({after_ms(timeout_ms), nullptr, 0, nullptr, true});
  const size_t length = input.copy(out, capacity);
  input.erase(0, length);
  return length;
}

}  // namespace port
}  // namespace nimbus
