// The files of data/, compiled in. The model reads the same files.
#pragma once

#include <string_view>

namespace nimbus {

// Defined in the source file that cmake/embed.cmake generates.
std::string_view asset(std::string_view file);

// The passage under "=== name" in data/prompt.txt and data/notices.txt.
std::string_view prompt_text(std::string_view name);
std::string_view notice(std::string_view name);

}  // namespace nimbus
