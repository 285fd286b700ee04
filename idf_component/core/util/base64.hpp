// Base64, for short values.
#pragma once

#include <string>
#include <string_view>

namespace nimbus {

// -1 for anything but one of the 64.
int base64_digit(char digit);
std::string to_base64(std::string_view bytes);
// Empty for anything that is not base64.
std::string from_base64(std::string_view text);

}  // namespace nimbus
