#include "store/settings.hpp"

#include <algorithm>

#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kSpace = "nimbus";

// These values end up in request lines and headers.
bool is_word(std::string_view value) {
  return std::all_of(value.begin(), value.end(),
                     [](uint8_t byte) { return byte > ' ' && byte < 0x7F; });
}

bool is_chat_list(std::string_view value) {
  while (!value.empty()) {
    if (!parse_integer(trim(take_until(value, ',')))) return false;
  }
  return true;
}

}  // namespace

Settings::Settings() : declared_(JsonDocument::required(asset("settings.json"))) {}

std::string Settings::get(std::string_view name) const {
  auto stored = port::nvs_get(kSpace, std::string(name).c_str(), port::NvsType::String);
  if (stored && !stored->empty()) return std::move(*stored);
  return std::string(declared_[name]["default"].text());
}

bool Settings::set(std::string_view name, std::string_view value) {
  const std::string key(name);
  if (port::nvs_set(kSpace, key.c_str(), port::NvsType::String, value)) return true;
  log_error("settings", "cannot store %s", key.c_str());
  return false;
}

bool Settings::is_editable(std::string_view name) const {
  return declared_[name].exists() && !declared_[name]["internal"].exists();
}

std::string_view Settings::fit(std::string_view name, std::string_view value) const {
  const Json rules = declared_[name];
  return rules["cut"].exists() ? cap_utf8(value, rules["max"].integer().value_or(0)) : value;
}

std::string Settings::check(std::string_view name, std::string_view value) const {
  const std::string_view kind = declared_[name]["kind"].text();
  const int64_t max = declared_[name]["max"].integer().value_or(0);
  if (int64_t(value.size()) > max) return "is longer than " + std::to_string(max) + " bytes";
  if (value.empty() || kind == "text") return "";
  if (kind == "switch") return is_one_of(value, {"0", "1"}) ? "" : "must be 0 or 1";
  if (kind == "chats") return is_chat_list(value) ? "" : "must be chat ids with commas between";
  if (!is_word(value)) return "must be printable ASCII without spaces";
  if (kind == "url" && !starts_with(value, "https://") && !starts_with(value, "http://")) {
    return "must start with https:// or http://";
  }
  return "";
}

Service Settings::openai() const {
  return {get("oaiBase"), get("oaiDial"), get("caCert"), get("oaiKey")};
}

Service Settings::telegram() const { return {get("tgBase"), get("tgDial"), get("caCert"), ""}; }

bool Settings::allows_chat(std::string_view chat) const {
  const std::string list = get("tgAllow");
  for (std::string_view rest = list; !rest.empty();) {
    if (trim(take_until(rest, ',')) == chat) return true;
  }
  return false;
}

std::string Settings::owner_chat() const {
  const std::string list = get("tgAllow");
  std::string_view rest = list;
  return std::string(trim(take_until(rest, ',')));
}

}  // namespace nimbus
