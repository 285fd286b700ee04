// UTF-8 text. Input is repaired where it enters, so everything else may assume it is valid.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "util/buffer.hpp"

namespace nimbus {

// Replaces each byte that is no part of a valid sequence with '?'.
void repair_utf8(char* text, size_t length);
// The longest prefix of at most `bytes` that ends on a character boundary.
std::string_view cap_utf8(std::string_view text, size_t bytes);
std::string_view trim(std::string_view text);
inline char lowercase(char letter) {
  return letter >= 'A' && letter <= 'Z' ? letter + 'a' - 'A' : letter;
}
std::string lowercase(std::string_view text);
bool starts_with(std::string_view text, std::string_view prefix);
bool ends_with(std::string_view text, std::string_view suffix);
bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices);
// In either case, for the Latin, Greek and Cyrillic alphabets.
bool has_every_word(std::string_view text, std::string_view words);
// Not empty, and only letters, digits, '-', '_' and `more`.
bool is_url_safe(std::string_view text, std::string_view more = "");

// Removes and returns everything up to the first `separator`, which is dropped.
std::string_view take_until(std::string_view& text, char separator);
// Decimal digits with an optional minus sign, and nothing else.
std::optional<int64_t> parse_integer(std::string_view text);
// -1 for anything but a hexadecimal digit.
int hex_digit(char digit);
std::string to_hex(const uint8_t* bytes, size_t length);
// Appends `text` with its line breaks as spaces, so that it cannot pose as a heading.
void append_one_line(Buffer& out, std::string_view text);

}  // namespace nimbus
