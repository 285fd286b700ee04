#include "agent/update_filter.hpp"

#include <algorithm>
#include <string>

#include "util/text.hpp"

namespace nimbus {
namespace {

// The answer, its result, the update, the message, the message that it replies to, and its sender.
constexpr size_t kDepthKept = 6;
constexpr size_t kResultDepth = 2;

// "" at the end, and for a string that never ends.
std::string_view take_token(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
  size_t end = std::max<size_t>(rest.find_first_of("{}[]:,\" \t\r\n"), 1);
  if (starts_with(rest, "\"")) {
    for (end = 1; end < rest.size() && rest[end] != '"'; ++end) end += rest[end] == '\\';
    if (end++ >= rest.size()) return rest = "";
  }
  const std::string_view token = rest.substr(0, end);
  rest.remove_prefix(token.size());
  return token;
}

bool opens(std::string_view token) { return token == "{" || token == "["; }
bool closes(std::string_view token) { return token == "}" || token == "]"; }
std::string_view unquoted(std::string_view token) { return token.substr(1, token.size() - 2); }

// Collects a rich message's words in their order, still escaped as JSON.
class RichText {
 public:
  // `key` is "" for an item of an array.
  void take_string(std::string_view key, std::string_view value) {
    if (key == "type" && is_one_of(value, {"paragraph", "heading", "pre", "footer", "pullquote",
                                           "details", "thinking"})) {
      break_line();
    } else if (key == "url") {
      text << " (" << value << ")";
    } else if (key == "align" && gap_.empty()) {
      gap_ = " | ";
    } else if (is_one_of(key, {"", "text", "summary", "credit", "caption", "label", "expression",
                               "alternative_text"})) {
      text << (text.empty() ? "" : gap_) << value;
      gap_ = key == "label" ? " " : "";
    }
  }

  void take_key(std::string_view key) {
    if (key == "label") gap_ = "";
    if (is_one_of(key, {"label", "blocks", "cells", "caption", "credit"})) break_line();
  }

  // An item's text stays beside its label.
  void break_line() { gap_ = gap_ == " " ? " " : "\\n"; }

  Buffer text;

 private:
  std::string_view gap_ = "";
};

// Passes over the rest of an object or an array.
Buffer pass_over(std::string_view& rest, bool keeps_text) {
  RichText rich;
  std::string_view key = "", previous = "";
  for (size_t depth = 1; depth > 0;) {
    const std::string_view token = take_token(rest);
    if (token.empty()) break;
    depth = depth + opens(token) - closes(token);
    if (std::string_view ahead = rest; keeps_text && token[0] == '"') {
      if (take_token(ahead) == ":") {
        rich.take_key(key = unquoted(token));
      } else {
        rich.take_string(previous == ":" ? key : "", unquoted(token));
      }
    }
    // The next row of a table.
    if (token == "[" && previous == ",") rich.break_line();
    previous = token;
  }
  return std::move(rich.text);
}

}  // namespace

Buffer filter_update(std::string_view answer, bool is_cut) {
  Buffer out;
  std::string closers, closers_when_whole;
  size_t whole = 0;
  const auto note_whole = [&] {
    whole = out.size();
    closers_when_whole = closers;
  };
  for (std::string_view token, key; !(token = take_token(answer)).empty();) {
    const bool is_rich = key == "\"rich_message\"";
    if (opens(token) && (is_rich || closers.size() >= (token == "[" ? kResultDepth : kDepthKept))) {
      const Buffer text = pass_over(answer, is_rich);
      is_rich ? out << "\"" << text << "\"" : out << "{}";
      note_whole();
    } else {
      if (token == ",") note_whole();
      if (opens(token)) closers.insert(0, token == "{" ? "}" : "]");
      if (closes(token)) closers.erase(0, 1);
      out << token;
    }
    if (token != ":") key = token;
  }
  if (is_cut) {
    out.truncate(whole);
    out << closers_when_whole;
  }
  return out;
}

}  // namespace nimbus
