#include "util/text.hpp"

#include <algorithm>
#include <charconv>

namespace nimbus {
namespace {

bool is_continuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

// 0 for a stray, cut, overlong, surrogate or out-of-range sequence.
size_t sequence_length(const char* text, size_t available) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (length > available || !std::all_of(text + 1, text + length, is_continuation)) return 0;
  const auto second = static_cast<uint8_t>(text[1]);
  const uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  return second >= lowest && second <= highest ? length : 0;
}

struct CaseRange {
  uint16_t from, to, step;
  int16_t shift;
};
// The capitals of the Latin, Greek and Cyrillic alphabets, and the final sigma.
constexpr CaseRange kCapitals[] = {
    {'A', 'Z', 1, 32},     {0xC0, 0xD6, 1, 32},   {0xD8, 0xDE, 1, 32},   {0x100, 0x12E, 2, 1},
    {0x132, 0x136, 2, 1},  {0x139, 0x147, 2, 1},  {0x14A, 0x176, 2, 1},  {0x179, 0x17D, 2, 1},
    {0x218, 0x21A, 2, 1},  {0x386, 0x386, 1, 38}, {0x388, 0x38A, 1, 37}, {0x38C, 0x38C, 1, 64},
    {0x38E, 0x38F, 1, 63}, {0x391, 0x3AB, 1, 32}, {0x3C2, 0x3C2, 1, 1},  {0x400, 0x40F, 1, 80},
    {0x410, 0x42F, 1, 32}, {0x48A, 0x4BE, 2, 1}};

// Of a character beyond those alphabets it takes one byte.
int take_folded(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const bool is_pair = (lead & 0xE0) == 0xC0 && text.size() > 1;
  const int code = is_pair ? (lead & 0x1F) << 6 | (text[1] & 0x3F) : lead;
  text.remove_prefix(1 + is_pair);
  if (!is_pair && lead >= 0x80) return -code;
  for (const CaseRange& range : kCapitals) {
    if (code < range.from) break;
    if (code <= range.to && (code - range.from) % range.step == 0) return code + range.shift;
  }
  return code;
}

bool starts_with_folded(std::string_view text, std::string_view word) {
  while (!word.empty()) {
    if (text.empty() || take_folded(text) != take_folded(word)) return false;
  }
  return true;
}

}  // namespace

void repair_utf8(char* text, size_t length) {
  for (size_t at = 0; at < length;) {
    const size_t step = sequence_length(text + at, length - at);
    if (step == 0) text[at] = '?';
    at += std::max<size_t>(step, 1);
  }
}

std::string_view cap_utf8(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && is_continuation(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return "";
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = lowercase(letter);
  return lower;
}

bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

std::optional<int64_t> parse_integer(std::string_view text) {
  int64_t number = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return number;
}

bool has_every_word(std::string_view text, std::string_view words) {
  while (!words.empty()) {
    const std::string_view word = take_until(words, ' ');
    for (std::string_view rest = text; !starts_with_folded(rest, word); rest.remove_prefix(1)) {
      if (rest.empty()) return false;
    }
  }
  return true;
}

bool is_url_safe(std::string_view text, std::string_view more) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [&](char byte) {
    const char lower = lowercase(byte);
    return (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte == '-' ||
           byte == '_' || more.find(byte) != more.npos;
  });
}

int hex_digit(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
  if (digit >= 'A' && digit <= 'F') return digit - 'A' + 10;
  return -1;
}

std::string to_hex(const uint8_t* bytes, size_t length) {
  std::string text;
  for (const uint8_t* byte = bytes; byte != bytes + length; ++byte) {
    text += {"0123456789abcdef"[*byte >> 4], "0123456789abcdef"[*byte & 15]};
  }
  return text;
}

void append_one_line(Buffer& out, std::string_view text) {
  if (char* copy = out.extend(text.size())) {
    std::replace_copy_if(
        text.begin(), text.end(), copy, [](char byte) { return byte == '\n' || byte == '\r'; },
        ' ');
  }
}

}  // namespace nimbus
