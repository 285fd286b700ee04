#include "agent/telegram_message.hpp"

#include "util/assets.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kQuoteMax = 2000;
constexpr size_t kNameMax = 128;

}  // namespace

std::string_view text_of(Json message) {
  for (const char* name : {"text", "rich_message", "caption"}) {
    if (message[name].exists()) return message[name].text();
  }
  return "";
}

std::string_view addressee_of(std::string_view text) {
  if (!starts_with(text, "/")) return "";
  std::string_view word = text.substr(1, text.find_first_of(" \n") - 1);
  return is_url_safe(take_until(word, '@')) && is_url_safe(word) ? word : "";
}

Buffer context_of(Json message) {
  Buffer context;
  const Json replied = message["reply_to_message"];
  const std::string_view quoted = text_of(message["quote"].exists() ? message["quote"] : replied);
  if (!quoted.empty()) {
    append_one_line(context << "[QUOTED] ", cap_utf8(quoted, kQuoteMax));
    context << "\n";
  }
  for (const char* kind : {"document", "photo", "video", "audio"}) {
    if (!message[kind].exists()) continue;
    context << prompt_text("attached") << " " << kind;
    const std::string_view name = cap_utf8(message[kind]["file_name"].text(), kNameMax);
    if (!name.empty()) append_one_line(context << " ", name);
    context << "\n";
  }
  return context;
}

}  // namespace nimbus
