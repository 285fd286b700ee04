#include "provider/errors.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kCauseMax = 300;
constexpr size_t kKeyLikeLength = 24;

std::string_view message_of(Json body) {
  for (const Json text :
       {body["error"]["message"], body["error"], body["message"], body["detail"]}) {
    if (text.is_string()) return text.text();
  }
  return "";
}

// Providers also quote a key with its middle starred out, or another account's.
bool is_secret(std::string_view word, std::string_view key) {
  if (!key.empty() && word.find(key) != word.npos) return true;
  if (word.find("***") != word.npos || starts_with(word, "sk-")) return true;
  size_t run = 0, digits = 0;
  for (const char letter : word) {
    const bool continues = letter != '-' && is_url_safe({&letter, 1});
    run = continues ? run + 1 : 0;
    digits = continues ? digits + (letter >= '0' && letter <= '9') : 0;
    if (run >= kKeyLikeLength && digits > 0) return true;
  }
  return false;
}

}  // namespace

std::string cause_in(std::string_view body, std::string_view key) {
  const JsonDocument error(body);
  Buffer line;
  append_one_line(line, message_of(error.root()));
  std::string cause;
  for (std::string_view rest = line.view(); !rest.empty() && cause.size() < kCauseMax;) {
    const std::string_view word = take_until(rest, ' ');
    if (word.empty()) continue;
    cause.append(cause.empty() ? "" : " ")
        .append(is_secret(word, key) ? "[key]" : cap_utf8(word, kCauseMax));
  }
  return std::string(cap_utf8(cause, kCauseMax));
}

bool is_lasting(const HttpResult& result) {
  if (result.failure != HttpFailure::None) return result.failure == HttpFailure::TooLarge;
  if (result.status == 429) return has_every_word(result.body.view(), "insufficient_quota");
  return result.status / 100 == 4 && result.status != 408 && result.status != 409;
}

}  // namespace nimbus
