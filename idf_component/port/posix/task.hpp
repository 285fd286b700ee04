// A task as the scheduler, the locks and the reports see it.
#pragma once

#include <ucontext.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>

#include "port.hpp"

namespace nimbus::posix {

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();
// In place of a time, while the task is not waiting.
constexpr int64_t kRunning = -1;

struct Task;

struct Lock {
  const Task* holder = nullptr;
};

// What a blocked task waits for. Any one of these wakes it.
struct Wait {
  int64_t until_us = 0;
  const port::Watch* watches = nullptr;
  size_t watch_count = 0;
  const Lock* lock = nullptr;
  bool uart = false;
};

struct Task {
  const char* name;
  std::function<void()> body;
  char* stack;
  size_t stack_bytes;
  Wait wait;
  ucontext_t context;
  void* fiber;
};

std::deque<Task>& all_tasks();
// Outside any task, one that stands for `main`.
Task& current_task();
// Lets the other tasks run until the wait is over.
void block(const Wait& wait);
int64_t after_ms(int64_t duration);

}  // namespace nimbus::posix

struct nimbus::port::Signal::State {
  bool notified = false;
};
