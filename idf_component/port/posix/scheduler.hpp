// Tasks as fibers in one thread, on guard-paged stacks, and the task watchdog.
#pragma once

#include <cstdint>

namespace nimbus::posix {

[[noreturn]] void run_tasks();

// Blocks the calling task while the others run, as if it were busy on a core of its own.
void spend_us(int64_t duration);

// For panic reports. "main" outside any task.
const char* running_task();
// nullptr while the watchdog is not armed.
const char* watched_task();
bool is_in_stack_guard(const void* address);
// How often every task has been blocked. It stands still while one spins.
uint64_t idle_count();

}  // namespace nimbus::posix
