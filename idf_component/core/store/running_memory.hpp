// The notes that a turn leaves for the next one: one file on flash for each memory space.
#pragma once

#include <string>
#include <string_view>

#include "store/options.hpp"

namespace nimbus {

std::string load_running_memory(std::string_view space, const Options& options);
bool save_running_memory(std::string_view space, std::string_view text, const Options& options);

}  // namespace nimbus
