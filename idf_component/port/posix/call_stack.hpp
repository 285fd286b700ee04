// Where the firmware is, for the harness. The trace is a text file with these lines:
//
//   site <id> {<address>}         a call stack, innermost first, before the first use of its id
//   <counter> <number> <site>     an event that a sweep can make fail
//   !{<word><tab>}<site>          a note on a task, a lock or the heap
#pragma once

#include <ucontext.h>

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace nimbus::posix {

// The id of the present call stack. It takes little of the task's own stack.
uint64_t current_site();
// The same for a task that is not running.
uint64_t site_of(const ucontext_t& context);
void write_note(std::initializer_list<std::string_view> words, uint64_t site);
void write_trace(std::string_view word, std::initializer_list<uint64_t> numbers);

}  // namespace nimbus::posix
