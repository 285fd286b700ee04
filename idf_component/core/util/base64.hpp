// Base64, for short values.
#pragma once

#include <string>
#include <string_view>

namespace nimbus {

std::string to_base64(std::string_view bytes);
// Empty for anything that is not base64.
std::string from_base64(std::string_view text);

}  // namespace nimbus
