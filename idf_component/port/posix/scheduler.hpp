// Tasks as fibers in one thread, on guard-paged stacks, and the task watchdog.
// They run in the order of their start, unless the harness has given a seed for their schedule.
#pragma once

#include <cstdint>

namespace nimbus::posix {

[[noreturn]] void run_tasks();

// Blocks the calling task while the others run, as if it were busy on a core of its own.
void spend_us(int64_t duration);

enum class Moment { Synchronising, Other };
// Where FreeRTOS could run another task. This does so only under a schedule's seed.
void maybe_switch(Moment moment = Moment::Other);

// Inside it no task is switched, because the port's own state is half changed.
struct Uninterrupted {
  Uninterrupted() { ++depth; }
  ~Uninterrupted() { --depth; }
  Uninterrupted(const Uninterrupted&) = delete;
  static inline int depth = 0;
};

// For panic reports. "main" outside any task.
const char* running_task();
// nullptr while the watchdog is not armed.
const char* watched_task();
bool is_in_stack_guard(const void* address);
// How often every task has been blocked. It stands still while one spins.
uint64_t idle_count();

}  // namespace nimbus::posix
