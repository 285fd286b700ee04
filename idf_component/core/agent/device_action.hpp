// The validator for what the agent may do to the device: clamps, allow-lists, and the block on
// secrets and routing.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "util/json.hpp"

namespace nimbus {

struct DeviceAction {
  struct Field {
    std::string_view name;
    std::variant<int64_t, bool, std::string_view> value;
  };

  void write(JsonWriter& out) const;

  // led, lights, tts, reboot, orch_model or config; else "unsupported" or "protected-BLOCKED".
  std::string_view type;
  std::vector<Field> fields;
  // As it was asked for.
  Json request = Json();
};

// `request` is an object, and must outlive the action.
DeviceAction validate_device_action(Json request);

}  // namespace nimbus
