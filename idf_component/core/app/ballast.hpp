// Test hooks that give the internal heap the size and shape that it has on a busy device.
#pragma once

#include "store/options.hpp"

namespace nimbus {

// Stands in for the Wi-Fi stack. It is fixed, so firmware that keeps more has less free.
void reserve_ballast(const Options& options);
// Applies `free_heap` and `largest_block`. Call it at rest.
void shape_heap(const Options& options);

}  // namespace nimbus
