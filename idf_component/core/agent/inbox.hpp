// How other tasks get work done by the turn task, the only one that writes.
#pragma once

#include <functional>
#include <vector>

#include "port.hpp"

namespace nimbus {

class Inbox {
 public:
  using Job = std::function<void()>;
  static constexpr size_t kCapacity = 8;

  Inbox() { jobs_.reserve(kCapacity); }

  // False when the queue is full.
  bool push(Job job, const void* owner = nullptr);
  // False when that owner's job has already started.
  bool withdraw(const void* owner);
  // Empty when there is none.
  Job pop();
  bool empty() const;
  // Before a restart, which would lose a job that came a moment later. From then on it is full.
  bool close_if_empty();

  // Interrupts the turn task's long poll.
  port::Signal arrived;

 private:
  mutable port::Mutex lock_;
  std::vector<std::pair<Job, const void*>> jobs_;
  bool is_closed_ = false;
};

}  // namespace nimbus
