// The device's lights, screen and preferences, as the agent's actions leave them. The ports drive
// no LED or screen: the state is what /api/state and `device.status` report, for a board's own
// drivers.
#pragma once

#include <atomic>
#include <string>

#include "agent/device_action.hpp"
#include "store/settings.hpp"

namespace nimbus {

class Body {
 public:
  explicit Body(Settings& settings) : settings_(settings) {}

  // Returns why the action was not carried out, or "".
  std::string apply(const DeviceAction& action);
  // Writes the members `lights`, `screen` and `config`.
  void write_members(JsonWriter& out) const;
  bool shows_text() const;

  // The turn task restarts the device once the reply is out and confirmed.
  std::atomic<bool> wants_restart{false};

 private:
  bool merge_config(const DeviceAction& action);

  Settings& settings_;
  mutable port::Mutex lock_;
  // The last `led` or `lights` action, as JSON.
  Buffer lights_;
  Buffer screen_;
};

}  // namespace nimbus
