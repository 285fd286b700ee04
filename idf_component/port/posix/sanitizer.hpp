// What ASan and TSan must be told about the port's own heaps, stacks and locks. In a build without
// them, these do nothing.
#pragma once

#include <csignal>
#include <cstddef>

namespace nimbus::posix {

#ifdef NIMBUS_RACES
constexpr bool kRaces = true;
#else
constexpr bool kRaces = false;
#endif

#if defined(NIMBUS_SANITIZE) || defined(NIMBUS_RACES)
constexpr bool kSanitized = true;
#else
constexpr bool kSanitized = false;
#endif

#ifdef NIMBUS_DEBUG
constexpr bool kInstrumented = true;
#else
constexpr bool kInstrumented = kSanitized;
#endif

void prepare_sanitizer();
// As sigaction, but the handler runs at once, where TSan would put it off.
bool handle_signal(int signal, const struct sigaction& action);

void poison(const void* start, size_t bytes);
void unpoison(const void* start, size_t bytes);
// How many of those bytes come before the first poisoned one.
size_t usable_bytes(void* start, size_t bytes);

struct StackRange {
  const void* bottom = nullptr;
  size_t bytes = 0;
};

void* new_fiber(const char* name);
// Both bracket a swapcontext. `fiber` is nullptr for the scheduler, and `state` is what
// `leave_stack` returned, or nullptr on a new stack.
void* leave_stack(StackRange next, void* fiber);
// Returns the stack that was left.
StackRange enter_stack(void* state);

// Only a lock, an atomic or a task's start orders two tasks. A signal does not, since a wait on it
// may end early.
void note_acquired(void* lock);
void note_released(void* lock);

}  // namespace nimbus::posix
