// Tells the harness what every task is doing.
#pragma once

namespace nimbus::posix {

// A note for each task: `<occasion> <task> <what it waits for> <who holds that lock, or ->`.
void note_tasks(const char* occasion);
// Ends the process. The notes say why.
[[noreturn]] void stop_with_finding();

}  // namespace nimbus::posix
