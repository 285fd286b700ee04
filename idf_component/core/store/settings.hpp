// The owner's settings, as data/settings.json declares them. They are read from NVS at each use,
// which needs no lock and keeps keys out of resident memory.
#pragma once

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
  bool is_on(std::string_view name) const { return get(name) == "1"; }
  bool set(std::string_view name, std::string_view value);

  // Whether POST /api/orch may set it.
  bool is_editable(std::string_view name) const;
  // `value` within its cap, for a setting that is cut rather than refused.
  std::string_view fit(std::string_view name, std::string_view value) const;
  // What is wrong with `value`, or "".
  std::string check(std::string_view name, std::string_view value) const;

  Service openai() const;
  Service telegram() const;
  // An empty allow-list admits nobody. Its first chat is the owner's.
  bool allows_chat(std::string_view chat) const;
  std::string owner_chat() const;

 private:
  JsonDocument declared_;
};

}  // namespace nimbus
