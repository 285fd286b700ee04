#include "sanitizer.hpp"

#ifdef NIMBUS_SANITIZE

#include <sanitizer/asan_interface.h>

#include <new>

namespace nimbus::posix {

void poison(const void* start, size_t bytes) { __asan_poison_memory_region(start, bytes); }
void unpoison(const void* start, size_t bytes) { __asan_unpoison_memory_region(start, bytes); }

size_t usable_bytes(void* start, size_t bytes) {
  const void* first = __asan_region_is_poisoned(start, bytes);
  return first ? static_cast<const char*>(first) - static_cast<char*>(start) : bytes;
}

void* leave_stack(StackRange next) {
  void* state = nullptr;
  __sanitizer_start_switch_fiber(&state, next.bottom, next.bytes);
  return state;
}

StackRange enter_stack(void* state) {
  StackRange left;
  __sanitizer_finish_switch_fiber(state, &left.bottom, &left.bytes);
  return left;
}

}  // namespace nimbus::posix

// The firmware never exits, so there is no moment at which to look for leaks.
extern "C" const char* __asan_default_options() {
  return "detect_leaks=0:detect_stack_use_after_return=1:print_legend=0";
}

extern "C" const char* __ubsan_default_options() { return "print_stacktrace=1"; }

// ASan's own array forms would bypass the chip's heaps.
void* operator new[](size_t bytes) { return operator new(bytes); }
void* operator new[](size_t bytes, const std::nothrow_t& tag) noexcept {
  return operator new(bytes, tag);
}
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete[](void* block, size_t) noexcept { operator delete(block); }

#else

namespace nimbus::posix {

void poison(const void*, size_t) {}
void unpoison(const void*, size_t) {}
size_t usable_bytes(void*, size_t bytes) { return bytes; }
void* leave_stack(StackRange) { return nullptr; }
StackRange enter_stack(void*) { return {}; }

}  // namespace nimbus::posix

#endif
