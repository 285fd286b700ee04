// The firmware's entry point.
#pragma once

namespace nimbus {

// Starts the tasks and returns. Call it once, from `app_main` or `main`.
void start_firmware();

}  // namespace nimbus
