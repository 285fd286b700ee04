#include "agent/device_action.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr std::string_view kTypes[] = {"led",    "lights",     "tts",   "screen",
                                       "reboot", "orch_model", "config"};

struct Range {
  std::string_view name;
  int64_t lowest, highest;
};
constexpr Range kRanges[] = {{"ledBrightness", 0, 255},
                             {"attnHoldMs", 30000, 1800000},
                             {"sfxLvlN", 0, 3},
                             {"sfxLvlO", 0, 3},
                             {"sfxVol", 0, 100}};

bool is_protected(std::string_view name) {
  const std::string lower = lowercase(name);
  return ends_with(lower, "key") ||
         is_one_of(lower, {"password", "token", "connector", "allowlist", "orchhost", "fabric",
                           "loops", "providerpriority", "provprio", "orchpriority", "tgtoken",
                           "tgallow", "sysprompt", "orchloop", "budget", "tlsslots"});
}

DeviceAction lights(bool on) {
  return {"lights", {{"value", std::string_view(on ? "full" : "off")}}};
}

DeviceAction led(Json request) {
  std::string_view mode = request["mode"].text();
  if (is_one_of(mode, {"off", "none", "clear", "dark", "black"})) return lights(false);
  if (!is_one_of(mode, {"spinner", "pulse", "flash", "rainbow"})) mode = "solid";
  DeviceAction action{"led", {{"mode", mode}}};
  const auto level = [&](std::string_view name, std::optional<int64_t> usual) {
    const auto given = request[name].integer();
    if (given || usual)
      action.fields.push_back({name, std::clamp<int64_t>(given ? *given : *usual, 0, 255)});
  };
  level("r", 0);
  level("g", 120);
  level("b", 255);
  level("brightness", std::nullopt);
  return action;
}

DeviceAction config(Json request) {
  for (const Json member : request.members()) {
    if (is_protected(member.key())) return {"protected-BLOCKED", {}};
  }
  DeviceAction action{"config", {}};
  for (const Range& range : kRanges) {
    if (const auto value = request[range.name].integer()) {
      action.fields.push_back({range.name, std::clamp(*value, range.lowest, range.highest)});
    }
  }
  const auto choice = [&](std::string_view name, std::initializer_list<std::string_view> choices) {
    const std::string_view value = request[name].text();
    if (is_one_of(value, choices)) action.fields.push_back({name, value});
  };
  choice("posture", {"dark", "calm", "full"});
  choice("profile", {"battery_saver", "balanced", "desk"});
  choice("ttsProv", {"mistral", "openai"});
  choice("sttProv", {"mistral", "openai"});
  choice("sfxTheme", {"pulse"});
  for (const std::string_view name : {"theme", "ttsVoice", "devName"}) {
    const std::string_view value = cap_utf8(request[name].text(), 24);
    const auto printable = [](char byte) { return byte >= ' ' && byte <= '~'; };
    if (!value.empty() && std::all_of(value.begin(), value.end(), printable)) {
      action.fields.push_back({name, value});
    }
  }
  for (const std::string_view name : {"ttsOn", "sleepOvr", "brightOvr"}) {
    if (const auto value = request[name].boolean()) action.fields.push_back({name, *value});
  }
  return action;
}

// `body` holds the fields, or is the action's only value.
DeviceAction of_type(std::string_view type, Json body) {
  const auto value = [&](const char* name) {
    return (body.is_object() ? body[name] : body).text();
  };
  if (type == "led") return led(body);
  if (type == "lights") return lights(value("value") != "off");
  if (type == "tts") return {"tts", {{"text", cap_utf8(value("text"), 400)}}};
  if (type == "screen") return {"screen", {{"text", cap_utf8(value("text"), 200)}}};
  if (type == "reboot") return {"reboot", {}};
  if (type == "config") return config(body);
  if (type == "orch_model") {
    return {"orch_model",
            {{"provider", cap_utf8(body["provider"].text(), 15)},
             {"model", cap_utf8(body["model"].text(), 39)}}};
  }
  return {"unsupported", {}};
}

DeviceAction interpret(Json request) {
  if (request["type"].is_string()) return of_type(request["type"].text(), request);
  // The older form names the action by its key: {"reboot": true}.
  for (const std::string_view type : kTypes) {
    const Json body = request[type];
    if (!body.is_missing() && body.boolean() != false) return of_type(type, body);
  }
  return {"unsupported", {}};
}

}  // namespace

DeviceAction validate_device_action(Json request) {
  DeviceAction action = interpret(request);
  action.request = request;
  return action;
}

void DeviceAction::write(JsonWriter& out) const {
  out.object().text("type", type);
  for (const Field& field : fields) {
    out.key(field.name);
    if (const auto* number = std::get_if<int64_t>(&field.value)) out.integer(*number);
    if (const auto* flag = std::get_if<bool>(&field.value)) out.boolean(*flag);
    if (const auto* text = std::get_if<std::string_view>(&field.value)) out.text(*text);
  }
  out.end_object();
}

}  // namespace nimbus
