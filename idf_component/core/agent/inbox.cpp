#include "agent/inbox.hpp"

#include <algorithm>
#include <mutex>

namespace nimbus {

bool Inbox::push(Job job, const void* owner) {
  std::lock_guard guard(lock_);
  if (is_closed_ || jobs_.size() == kCapacity) return false;
  jobs_.emplace_back(std::move(job), owner);
  arrived.notify();
  return true;
}

bool Inbox::withdraw(const void* owner) {
  std::lock_guard guard(lock_);
  const auto is_theirs = [&](const auto& entry) { return entry.second == owner; };
  const auto found = std::find_if(jobs_.begin(), jobs_.end(), is_theirs);
  if (found == jobs_.end()) return false;
  jobs_.erase(found);
  return true;
}

Inbox::Job Inbox::pop() {
  std::lock_guard guard(lock_);
  if (jobs_.empty()) return nullptr;
  Job job = std::move(jobs_.front().first);
  jobs_.erase(jobs_.begin());
  return job;
}

bool Inbox::empty() const {
  std::lock_guard guard(lock_);
  return jobs_.empty();
}

bool Inbox::close_if_empty() {
  std::lock_guard guard(lock_);
  return is_closed_ = jobs_.empty();
}

}  // namespace nimbus
