// Reduces an answer to getUpdates to what the firmware reads, without recursion, so that no update
// is too deep or too large to be confirmed.
#pragma once

#include <string_view>

#include "util/buffer.hpp"

namespace nimbus {

// Inside the update, each `rich_message` becomes a string with its text, and arrays and very deep
// objects become {}. An answer that `is_cut` is closed after its last whole member.
Buffer filter_update(std::string_view answer, bool is_cut);

}  // namespace nimbus
