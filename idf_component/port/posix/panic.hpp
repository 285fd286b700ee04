// Turns the host's signals and the port's own findings into ESP-IDF's panic reports, then resets.
#pragma once

namespace nimbus::posix {

void install_panic_handlers();
// Starts the CPU timer. A forked process must call this again.
void watch_for_spinning();

[[noreturn]] void panic_watchdog();
[[noreturn]] void panic_corrupt_heap(const void* block);
[[noreturn]] void panic_no_stack(const char* task);

}  // namespace nimbus::posix
