// What ASan must be told about the port's own heaps and stacks. Without it, these do nothing.
#pragma once

#include <cstddef>

namespace nimbus::posix {

#ifdef NIMBUS_SANITIZE
constexpr bool kSanitized = true;
#else
constexpr bool kSanitized = false;
#endif

void poison(const void* start, size_t bytes);
void unpoison(const void* start, size_t bytes);
// How many of those bytes come before the first poisoned one.
size_t usable_bytes(void* start, size_t bytes);

struct StackRange {
  const void* bottom = nullptr;
  size_t bytes = 0;
};

// Both bracket a swapcontext. `state` is what `leave_stack` returned, or nullptr on a new stack.
void* leave_stack(StackRange next);
// Returns the stack that was left.
StackRange enter_stack(void* state);

}  // namespace nimbus::posix
