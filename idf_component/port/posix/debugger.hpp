// Stops the device for gdb, which the harness starts. Virtual time stands still meanwhile.
#pragma once

namespace nimbus::posix {

struct Task;

// Stops at once if the harness has asked for that.
void prepare_debugger();
// Does nothing unless the harness has a debugger to offer.
void stop_for_debugger();
void list_for_debugger(Task& task);

}  // namespace nimbus::posix
