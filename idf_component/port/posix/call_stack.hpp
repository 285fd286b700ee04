// Where the firmware is, for the harness. The trace is a text file with these lines:
//
//   site <id> {<address>}         a call stack, innermost first, before the first use of its id
//   <counter> <number> <site>     an event that a sweep can make fail
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace nimbus::posix {

// The id of the present call stack. It takes little of the task's own stack.
uint64_t current_site();
void write_trace(std::string_view word, std::initializer_list<uint64_t> numbers);

}  // namespace nimbus::posix
