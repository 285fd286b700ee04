// Mutexes, and the search for an order of taking them that can deadlock.
#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "call_stack.hpp"
#include "host.hpp"
#include "inspection.hpp"
#include "sanitizer.hpp"
#include "scheduler.hpp"
#include "task.hpp"
#include "tripwire.hpp"

namespace nimbus {

struct port::Mutex::State : posix::Lock {};

namespace posix {
namespace {

struct Taking {
  const char* task;
  uint64_t site;
};

struct Order {
  std::vector<const Lock*> held;
  // By the lock that was held, the locks that were taken meanwhile.
  std::map<const Lock*, std::map<const Lock*, Taking>> nested;
};

Order& order() {
  static Order& instance = *new Order;
  return instance;
}

bool leads_to(const Lock* from, const Lock* to, std::set<const Lock*>& seen) {
  if (from == to) return true;
  if (!seen.insert(from).second) return false;
  for (const auto& [next, taking] : order().nested[from]) {
    if (!leads_to(next, to, seen)) continue;
    write_note({"order", taking.task}, taking.site);
    return true;
  }
  return false;
}

void check_order(const Lock* wanted) {
  HostScope host;
  const Task& task = current_task();
  for (const Lock* held : order().held) {
    if (held->holder != &task || held == wanted) continue;
    if (!order().nested[held].count(wanted)) {
      order().nested[held][wanted] = {task.name, current_site()};
    }
    // A sweep watches the earlier steps too, but judges only the one that it is at.
    if (std::set<const Lock*> seen; (kRaces || schedule_seed()) && leads_to(wanted, held, seen)) {
      write_note({"order", task.name}, current_site());
      stop_with_finding();
    }
  }
}

void check_for_deadlock(const Lock* wanted) {
  // A task that runs waits for nothing, and the chain cannot be longer than the tasks are many.
  size_t left = all_tasks().size();
  for (const Lock* lock = wanted; lock && lock->holder && left--;) {
    const Wait& wait = lock->holder->wait;
    if (lock->holder == &current_task()) {
      current_task().wait = {kNever, nullptr, 0, wanted};
      note_tasks("deadlock");
      stop_with_finding();
    }
    lock = wait.until_us == kNever ? wait.lock : nullptr;
  }
}

bool is_watching() { return kRaces || watches_locks(); }

void take(Lock* lock) {
  lock->holder = &current_task();
  note_acquired(lock);
  if (!is_watching()) return;
  HostScope host;
  order().held.push_back(lock);
}

}  // namespace
}  // namespace posix

namespace port {

using namespace posix;

Mutex::Mutex() : state_(new State) {}

Mutex::~Mutex() {
  if (is_watching()) {
    HostScope host;
    order().nested.erase(state_);
    for (auto& [outer, inner] : order().nested) inner.erase(state_);
  }
  delete state_;
}

void Mutex::lock() {
  maybe_switch(Moment::Synchronising);
  if (is_watching()) check_order(state_);
  while (state_->holder) {
    if (kRaces || schedule_seed()) check_for_deadlock(state_);
    block({kNever, nullptr, 0, state_});
  }
  take(state_);
}

bool Mutex::try_lock_for_ms(int64_t timeout) {
  maybe_switch(Moment::Synchronising);
  if (state_->holder) block({after_ms(timeout), nullptr, 0, state_});
  if (state_->holder) return false;
  take(state_);
  return true;
}

void Mutex::unlock() {
  if (is_watching()) {
    HostScope host;
    auto& held = order().held;
    held.erase(std::remove(held.begin(), held.end(), state_), held.end());
  }
  note_released(state_);
  state_->holder = nullptr;
  maybe_switch(Moment::Synchronising);
}

}  // namespace port
}  // namespace nimbus
