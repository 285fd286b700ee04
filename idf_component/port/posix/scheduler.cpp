#include "scheduler.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <random>
#include <utility>
#include <vector>

#include "debugger.hpp"
#include "host.hpp"
#include "outside.hpp"
#include "panic.hpp"
#include "sanitizer.hpp"
#include "task.hpp"
#include "tripwire.hpp"

namespace nimbus {
namespace posix {
namespace {

constexpr size_t kGuardBytes = 64 * 1024;
// Instrumented frames are far larger than the chip's.
constexpr size_t kStackFactor = kInstrumented ? 16 : 1;
constexpr char kStackPaint = static_cast<char>(0xA5);
// A task that is due this soon is at work, on the card or the flash.
constexpr int64_t kLongestStallUs = 5000;

std::deque<Task> tasks;
Task* running = nullptr;
Task* displaced = nullptr;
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

bool is_satisfied(const Wait& wait) {
  if (outside().now_us() >= wait.until_us) return true;
  if (wait.lock && !wait.lock->holder) return true;
  if (wait.uart && !outside().uart_input.empty()) return true;
  return std::any_of(wait.watches, wait.watches + wait.watch_count, [](const port::Watch& watch) {
    return watch.signal ? watch.signal->state->notified
                        : outside().is_ready(watch.socket, watch.writable);
  });
}

void resume(Task& task) {
  running = &task;
  void* const state = leave_stack({task.stack, task.stack_bytes}, task.fiber);
  swapcontext(&scheduler_context, &task.context);
  enter_stack(state);
  running = nullptr;
}

void enter_task() {
  scheduler_stack = enter_stack(nullptr);
  charging_device = true;
  running->wait = {kRunning};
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

uint64_t draw() {
  static uint64_t seed = 0;
  static std::mt19937_64 generator;
  if (std::exchange(seed, schedule_seed()) != seed) generator.seed(seed);
  return generator();
}

bool resume_in_order() {
  bool ran = false;
  // By index, because a task may start another.
  for (size_t index = 0; index < tasks.size(); ++index) {
    if (!is_satisfied(tasks[index].wait)) continue;
    resume(tasks[index]);
    ran = true;
  }
  return ran;
}

bool resume_any() {
  Task* chosen = nullptr;
  size_t ready = 0;
  for (Task& task : tasks) {
    if (&task != displaced && is_satisfied(task.wait) && draw() % ++ready == 0) chosen = &task;
  }
  if (!chosen && displaced && is_satisfied(displaced->wait)) chosen = displaced;
  displaced = nullptr;
  if (chosen) resume(*chosen);
  return chosen;
}

}  // namespace

std::deque<Task>& all_tasks() { return tasks; }

Task& current_task() {
  static Task main{"main", nullptr, nullptr, 0, {}, {}, nullptr};
  return running ? *running : main;
}

int64_t after_ms(int64_t duration) { return outside().now_us() + duration * 1000; }

void block(const Wait& wait) {
  if (!running) return;
  HostScope host;
  const int own_errno = errno;
  running->wait = wait;
  void* const state = leave_stack(scheduler_stack, nullptr);
  swapcontext(&running->context, &scheduler_context);
  enter_stack(state);
  errno = own_errno;
  // Raised from here, so that the backtrace shows where the starved task is stuck.
  if (watchdog.expired) panic_watchdog();
  running->wait = {kRunning};
}

void maybe_switch(Moment moment) {
  if (!schedule_seed() || !running || !charging_device || Uninterrupted::depth) return;
  HostScope host;
  // Some faults need a switch at every chance, and others a long run without one.
  constexpr uint64_t kOneIn[][2] = {{1, 512}, {2, 64}, {4, 4}, {16, 32}};
  if (draw() % kOneIn[schedule_seed() % 4][moment == Moment::Other]) return;
  const int64_t now = outside().now_us();
  int64_t due = kNever;
  for (const Task& task : tasks) {
    if (&task != running) due = std::min(due, is_satisfied(task.wait) ? now : task.wait.until_us);
  }
  if (due > now && (due > now + kLongestStallUs || draw() % 4)) return;
  displaced = running;
  block({due});
}

void run_tasks() {
  HostScope host;
  for (;;) {
    if (outside().now_us() >= watchdog.deadline_us) {
      watchdog.expired = true;
      resume(*watchdog.task);
    }
    if (!(schedule_seed() ? resume_any() : resume_in_order())) idle();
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
  task.fiber = new_fiber(name);
  list_for_debugger(task);
  std::memset(task.stack, kStackPaint, stack_bytes);
  getcontext(&task.context);
  task.context.uc_stack = {task.stack, 0, stack_bytes};
  makecontext(&task.context, enter_task, 0);
  // Or ASan would forget the red zones on this stack at every switch to it.
  task.context.uc_stack = {};
}

// Not sanitized, because the search for the fill pattern may read ASan's red zones.
__attribute__((no_sanitize_address)) size_t stack_headroom(const char* name) {
  for (const Task& task : tasks) {
    if (std::strcmp(task.name, name) != 0) continue;
    size_t unused = 0;
    while (unused < task.stack_bytes && task.stack[unused] == kStackPaint) ++unused;
    return unused / kStackFactor;
  }
  return 0;
}

const char* task_name() { return running_task(); }

Signal::Signal() : state(new State) {}
Signal::~Signal() { delete state; }

void Signal::notify() {
  state->notified = true;
  maybe_switch(Moment::Synchronising);
}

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
  HostScope host;
  const size_t length = input.copy(out, capacity);
  input.erase(0, length);
  return length;
}

}  // namespace port
}  // namespace nimbus
