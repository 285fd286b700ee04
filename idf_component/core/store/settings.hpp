// The owner's settings, as data/settings.json declares them. They are read from NVS at each use,
// which needs no lock and keeps keys out of resident memory.
#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "net/http_client.hpp"
#include "util/json.hpp"

namespace nimbus {

class Settings {
 public:
  Settings();

  // The stored value, or the declared default when that is empty.
  std::string get(std::string_view name) const;
  std::string_view default_of(std::string_view name) const;
  bool is_on(std::string_view name) const { return get(name) == "1"; }
  // Within its declared range.
  int64_t number(std::string_view name) const;
  // The next of a counter, which is at least `lowest`.
  int64_t take_number(std::string_view name, int64_t lowest = 1);
  bool set(std::string_view name, std::string_view value);
  // Since the last reset.
  bool has_failed_write() const { return has_failed_write_; }

  // Whether POST /api/orch may set it.
  bool is_editable(std::string_view name) const;
  // `value` within its cap, for a setting that is cut rather than refused.
  std::string_view fit(std::string_view name, std::string_view value) const;
  // What is wrong with `value`, or "".
  std::string check(std::string_view name, std::string_view value) const;

  // `host` is openai, anthropic, mistral, custom or telegram.
  Service service(std::string_view host) const;
  bool is_set_up(std::string_view host) const;
  // That host's setting of this name, such as oaiTtsModel for "TtsModel".
  std::string of_host(std::string_view host, std::string_view name) const;

  // An empty allow-list admits nobody. Its first chat is the owner's.
  bool allows_chat(std::string_view chat) const;
  std::string owner_chat() const;
  // As owner_chat(), but "" while there is no bot.
  std::string telegram_owner() const { return get("tgToken").empty() ? "" : owner_chat(); }

 private:
  JsonDocument declared_;
  std::atomic<bool> has_failed_write_{false};
};

}  // namespace nimbus
