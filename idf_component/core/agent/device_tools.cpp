#include "agent/device_tools.hpp"

#include <algorithm>

#include "agent/cortex_report.hpp"
#include "util/config.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr std::string_view kOk = "ok", kDegraded = "degraded", kAbsent = "absent";

struct Component {
  std::string_view key, label, state, detail;
};

Component judge(std::string_view key, std::string_view label, bool is_well,
                std::string_view otherwise, std::string_view why) {
  return {key, label, is_well ? kOk : otherwise, is_well ? "" : why};
}

Component card_health(const World& world) {
  if (!world.card) return {"sd", "SD card", kAbsent, "no card at boot"};
  if (world.has_lost_card()) return {"sd", "SD card", kDegraded, "removed; writing to flash"};
  const bool spills = world.history.is_spilling() || world.memory.facts.is_spilling();
  return judge("sd", "SD card", !spills, kDegraded, "not taking writes; writing to flash");
}

Component cortex_health(const World& world) {
  const bool is_stale = std::string_view(world.bulletin_outcome.load()) == "provider_failed";
  const std::string_view trouble = world.breakers.is_any_open() ? "something is switched off"
                                   : world.signals.has_warnings()
                                       ? "a chat is near its context limit"
                                   : is_stale ? "the bulletin is stale"
                                              : "";
  return judge("cortex", "Cortex", trouble.empty(), kDegraded, trouble);
}

ToolResult health(const World& world) {
  const Memory::Progress progress = world.memory.reembed_progress();
  std::vector<Component> components = {
      judge("heap", "Internal heap", world.has_heap_for_work(), kDegraded, "under the turn floor"),
      judge("psram", "PSRAM", port::has_psram(), kAbsent, "not fitted"),
      judge("flash", "Flash", !world.is_flash_full(), kDegraded, "nearly full"),
      card_health(world),
      judge("memory", "Long-term memory", world.memory.facts.is_durable(), kDegraded,
            "its file is unusable"),
      judge("embeddings", "Embeddings", progress.done == progress.total, kDegraded, "re-embedding"),
      judge("provider", "Provider", world.provider.has_key(), kAbsent, "no key"),
      judge("telegram", "Telegram", !world.settings.get("tgToken").empty(), kAbsent, "no token"),
      judge("clock", "Clock", world.calendar.now().has_value(), kDegraded, "not set"),
  };
  if (world.settings.is_on("cortexOn")) components.push_back(cortex_health(world));
  return ToolResult::json([&](JsonWriter& out) {
    write_cortex_members(out.key("cortex").object(), world);
    out.end_object().key("components").array();
    for (const Component& each : components) {
      out.object().text("key", each.key).text("label", each.label).text("state", each.state);
      out.text("detail", each.detail).end_object();
    }
    out.end_array();
    for (const std::string_view state : {kOk, kDegraded, kAbsent}) {
      const auto has_state = [&](const Component& each) { return each.state == state; };
      out.integer(state, std::count_if(std::begin(components), std::end(components), has_state));
    }
  });
}

ToolResult speak(World& world, const ToolCall& call, const DeviceAction& action) {
  if (!world.speech.speaks_replies() || !parse_integer(call.origin.chat)) {
    return ToolResult::failure(
        "failed", "tts: this device has no speech but on Telegram, and there only with ttsOn");
  }
  const auto text = std::get<std::string_view>(action.fields[0].value);
  if (trim(text).empty()) return ToolResult::invalid("tts: text is required");
  if (world.media) return ToolResult::failure("failed", "tts: a file is waiting to be sent");
  Buffer speech(text);
  if (!speech.ok()) return ToolResult::failure("failed", "out of memory");
  world.media = PendingMedia{std::string(call.origin.chat), "voice", "", {}, std::move(speech)};
  return ToolResult::success("Done.");
}

bool needs_attendance(const DeviceAction& action) {
  return action.type == "reboot" ||
         std::any_of(action.fields.begin(), action.fields.end(), [](const auto& field) {
           return is_one_of(field.name, {"ttsOn", "devName", "sleepOvr", "brightOvr"});
         });
}

ToolResult control(World& world, const ToolCall& call) {
  const DeviceAction action = validate_device_action(call.arguments["action"]);
  if (call.origin.is_unattended() && needs_attendance(action)) {
    return ToolResult::failure("forbidden", "not in an unattended turn");
  }
  // Only a turn knows when its reply is out.
  if (action.type == "reboot" && call.origin.source != "turn") {
    return ToolResult::failure("forbidden", "reboot is for a turn's device actions");
  }
  if (action.type == "tts") return speak(world, call, action);
  const std::string problem = world.body.apply(action);
  if (problem.empty()) return ToolResult::success("Done.");
  const bool is_railed = action.type == "protected-BLOCKED" || action.type == "orch_model";
  return ToolResult::failure(is_railed ? "forbidden" : "failed",
                             std::string(action.type) + ": " + problem);
}

}  // namespace

void add_device_tools(World& world) {
  world.tools.add("system.health", [&](const ToolCall&) { return health(world); });
  world.tools.add("device.status", [&](const ToolCall&) {
    return ToolResult::json(
        [&](JsonWriter& out) { world.body.write_members(out.text("fw", kFirmwareVersion)); });
  });
  world.tools.add("device.control", [&](const ToolCall& call) { return control(world, call); });
}

}  // namespace nimbus
