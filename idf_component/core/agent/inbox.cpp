#include "agent/inbox.hpp"

#include <mutex>

namespace nimbus {

bool Inbox::push(Job job) {
  std::lock_guard guard(lock_);
  if (jobs_.size() == kCapacity) return false;
  jobs_.push_back(std::move(job));
  arrived.notify();
  return true;
}

Inbox::Job Inbox::pop() {
  std::lock_guard guard(lock_);
  if (jobs_.empty()) return nullptr;
  Job job = std::move(jobs_.front());
  jobs_.erase(jobs_.begin());
  return job;
}

bool Inbox::empty() const {
  std::lock_guard guard(lock_);
  return jobs_.empty();
}

}  // namespace nimbus
