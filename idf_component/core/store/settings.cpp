#include "store/settings.hpp"

#include <algorithm>

#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kSpace = "nimbus";
// A counter this high is damaged, and would soon give ids that JSON cannot hold.
constexpr int64_t kCounterMax = int64_t{1} << 52;
constexpr std::pair<std::string_view, const char*> kPrefixes[] = {{"openai", "oai"},
                                                                  {"anthropic", "ant"},
                                                                  {"mistral", "mist"},
                                                                  {"custom", "cust"},
                                                                  {"telegram", "tg"}};

// These values end up in request lines and headers.
bool is_word(std::string_view value) {
  return std::all_of(value.begin(), value.end(),
                     [](uint8_t byte) { return byte > ' ' && byte < 0x7F; });
}

template <typename Test>
bool is_list_of(std::string_view value, Test is_item) {
  while (!value.empty()) {
    if (!is_item(trim(take_until(value, ',')))) return false;
  }
  return true;
}

bool is_host(std::string_view name) { return is_one_of(name, {"openai", "anthropic", "custom"}); }

}  // namespace

Settings::Settings() : declared_(JsonDocument::required(asset("settings.json"))) {}

std::string Settings::get(std::string_view name) const {
  auto stored = port::nvs_get(kSpace, std::string(name).c_str(), port::NvsType::String);
  if (stored && !stored->empty()) return std::move(*stored);
  return std::string(default_of(name));
}

std::string_view Settings::default_of(std::string_view name) const {
  return declared_[name]["default"].text();
}

int64_t Settings::number(std::string_view name) const {
  const Json rules = declared_[name];
  return std::clamp(parse_integer(get(name)).value_or(0), rules["from"].integer().value_or(0),
                    rules["to"].integer().value_or(0));
}

int64_t Settings::take_number(std::string_view name, int64_t lowest) {
  const int64_t counted = parse_integer(get(name)).value_or(0);
  const int64_t number = std::max(counted > kCounterMax ? 0 : counted, lowest);
  set(name, std::to_string(number + 1));
  return number;
}

bool Settings::set(std::string_view name, std::string_view value) {
  const std::string key(name);
  if (port::nvs_set(kSpace, key.c_str(), port::NvsType::String, value)) return true;
  has_failed_write_ = true;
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
  if (kind == "number") {
    const int64_t from = declared_[name]["from"].integer().value_or(0);
    const int64_t to = declared_[name]["to"].integer().value_or(0);
    const int64_t number = parse_integer(value).value_or(from - 1);
    if (number >= from && number <= to) return "";
    return "must be from " + std::to_string(from) + " to " + std::to_string(to);
  }
  if (kind == "chats")
    return is_list_of(value, parse_integer) ? "" : "must be chat ids with commas between";
  if (kind == "hosts")
    return is_list_of(value, is_host) ? "" : "must name openai, anthropic or custom";
  if (kind == "speech_host") {
    return is_one_of(value, {"mistral", "openai"}) ? "" : "must be mistral or openai";
  }
  if (!is_word(value)) return "must be printable ASCII without spaces";
  if (kind == "url" && !starts_with(value, "https://") && !starts_with(value, "http://")) {
    return "must start with https:// or http://";
  }
  return "";
}

std::string Settings::of_host(std::string_view host, std::string_view name) const {
  for (const auto& [known, prefix] : kPrefixes) {
    if (host == known) return get(prefix + std::string(name));
  }
  return "";
}

bool Settings::is_set_up(std::string_view host) const {
  if (host == "custom") return !get("custBase").empty() && !get("custModel").empty();
  return !of_host(host, "Key").empty();
}

Service Settings::service(std::string_view host) const {
  Service service{of_host(host, "Base"), of_host(host, "Dial"), get("caCert"), "",
                  host == "custom"};
  const std::string key = of_host(host, "Key");
  // A custom host is often on the LAN, where anyone could read a key that is sent in the clear.
  if (key.empty() || (host == "custom" && starts_with(service.base_url, "http://"))) return service;
  service.headers = host == "anthropic" ? "anthropic-version: 2023-06-01\r\nx-api-key: "
                                        : "Authorization: Bearer ";
  service.headers.append(key).append("\r\n");
  return service;
}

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
