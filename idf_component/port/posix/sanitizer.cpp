#include "sanitizer.hpp"

#include <new>

#ifdef NIMBUS_SANITIZE

#include <sanitizer/asan_interface.h>

namespace nimbus::posix {

void poison(const void* start, size_t bytes) { __asan_poison_memory_region(start, bytes); }
void unpoison(const void* start, size_t bytes) { __asan_unpoison_memory_region(start, bytes); }

size_t usable_bytes(void* start, size_t bytes) {
  const void* first = __asan_region_is_poisoned(start, bytes);
  return first ? static_cast<const char*>(first) - static_cast<char*>(start) : bytes;
}

void* leave_stack(StackRange next, void*) {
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

#else

namespace nimbus::posix {

void poison(const void*, size_t) {}
void unpoison(const void*, size_t) {}
size_t usable_bytes(void*, size_t bytes) { return bytes; }
StackRange enter_stack(void*) { return {}; }

}  // namespace nimbus::posix

#endif

#ifdef NIMBUS_RACES

#include <sanitizer/tsan_interface.h>

#include <cerrno>

extern "C" {
int __sigaction(int signal, const struct sigaction* action, struct sigaction* old);
void AnnotateBenignRaceSized(const char*, int, const volatile void*, size_t, const char*);
extern char __libc_single_threaded __attribute__((weak));

const char* __tsan_default_options() {
  return "halt_on_error=1:history_size=7:io_sync=0:detect_deadlocks=0:die_after_fork=0:"
         "report_signal_unsafe=0";
}
}

namespace nimbus::posix {
namespace {

void* scheduler_fiber = nullptr;

}  // namespace

void prepare_sanitizer() {
  scheduler_fiber = __tsan_get_current_fiber();
  // Otherwise shared_ptr counts without atomics, which the detector reports as a race.
  if (&__libc_single_threaded) __libc_single_threaded = 0;
  AnnotateBenignRaceSized("", 0, &errno, sizeof errno, "each task has its own on the chip");
}

bool handle_signal(int signal, const struct sigaction& action) {
  return __sigaction(signal, &action, nullptr) == 0;
}

void* new_fiber(const char* name) {
  void* fiber = __tsan_create_fiber(0);
  __tsan_set_fiber_name(fiber, name);
  return fiber;
}

void* leave_stack(StackRange, void* fiber) {
  __tsan_switch_to_fiber(fiber ? fiber : scheduler_fiber, __tsan_switch_to_fiber_no_sync);
  return nullptr;
}

void note_acquired(void* lock) { __tsan_acquire(lock); }
void note_released(void* lock) { __tsan_release(lock); }

}  // namespace nimbus::posix

#else

namespace nimbus::posix {

void prepare_sanitizer() {}
bool handle_signal(int signal, const struct sigaction& action) {
  return sigaction(signal, &action, nullptr) == 0;
}
void* new_fiber(const char*) { return nullptr; }
void note_acquired(void*) {}
void note_released(void*) {}
#ifndef NIMBUS_SANITIZE
void* leave_stack(StackRange, void*) { return nullptr; }
#endif

}  // namespace nimbus::posix

#endif

#if defined(NIMBUS_SANITIZE) || defined(NIMBUS_RACES)

// A sanitizer's own array forms would bypass the chip's heaps.
void* operator new[](size_t bytes) { return operator new(bytes); }
void* operator new[](size_t bytes, const std::nothrow_t& tag) noexcept {
  return operator new(bytes, tag);
}
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete[](void* block, size_t) noexcept { operator delete(block); }

#endif
