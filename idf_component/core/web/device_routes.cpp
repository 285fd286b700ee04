#include "web/device_routes.hpp"

#include "agent/turn.hpp"
#include "store/notes.hpp"
#include "util/config.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

void write_state(JsonWriter& out, const World& world) {
  const port::HeapStats heap = port::heap_stats(port::Memory::Internal);
  const std::string address = port::network_address();
  const auto now = world.calendar.now();
  out.text("fw", kFirmwareVersion)
      .text("build", kBuildName)
      .integer("mode", 1)
      .integer("jobs", world.jobs.active_count());
  out.integer("heap", heap.free).integer("heapMin", heap.lowest_free);
  out.integer("heapTotal", heap.total);
  out.integer("psramFree", port::heap_stats(port::Memory::Psram).free);
  out.key("mem").object().integer("intFree", heap.free).integer("intLargest", heap.largest_block);
  out.integer("pollStackMin", port::stack_headroom(kTurnTaskName));
  out.integer("asyncStackMin", port::stack_headroom(kServerTaskName)).end_object();
  out.boolean("memSd", world.card != nullptr).boolean("sdLost", world.has_lost_card());
  // Nothing in this firmware injects faults.
  out.boolean("memFlashFull", world.is_flash_full()).key("faults").raw("{}");
  world.body.write_members(out.key("device").object());
  out.end_object();
  out.boolean("sta", address != "0.0.0.0").text("staIp", address);
  out.integer("uptime", port::uptime_ms());
  out.key("clock").object().boolean("synced", now.has_value());
  out.text("now", now ? format_time(*now) : "").end_object();
}

void write_orch(JsonWriter& out, const World& world, const Agent& agent) {
  const Settings& settings = world.settings;
  const Agent::Usage usage = agent.usage();
  const std::vector<std::string> hosts = world.provider.turn_hosts();
  out.text("provPrio", settings.get("provPrio")).text("subPrio", settings.get("subPrio"));
  out.boolean("orchLoop", settings.is_on("orchLoop")).boolean("midFail", true);
  out.integer("provTimeout", world.provider.timeout_s());
  out.text("sttProv", world.speech.host_for("sttProv"))
      .text("ttsProv", world.speech.host_for("ttsProv"));
  out.boolean("ttsOn", world.speech.speaks_replies())
      .text("ttsVoice", world.speech.preference("ttsVoice"));
  out.boolean("running", true)
      .text("orchHost", hosts.empty() ? "openai" : hosts.front())
      .text("directive", world.directive());
  out.text("mem", NoteFile::running_memory(kOwnerSpace, world.options).load().text);
  out.boolean("directiveIsDefault", settings.get("sysPrompt").empty());
  out.boolean("hasTg", !settings.get("tgToken").empty()).text("tgAllow", settings.get("tgAllow"));
  out.boolean("mcpOn", settings.is_on("mcpOn"));
  out.key("providers").object();
  for (const char* host : {"openai", "anthropic", "mistral", "custom"}) {
    out.key(host).object().boolean("hasKey", !settings.of_host(host, "Key").empty());
    out.text("model", settings.of_host(host, "Model")).end_object();
  }
  out.end_object()
      .key("cust")
      .object()
      .text("base", settings.get("custBase"))
      .text("conv", "openai");
  out.text("model", settings.get("custModel")).boolean("hasKey", !settings.get("custKey").empty());
  out.end_object();
  out.key("usage").object().integer("turns", usage.turns);
  out.integer("lastIn", usage.last_input_tokens).integer("lastOut", usage.last_output_tokens);
  world.jobs.write_member(out.text("lastHost", usage.last_host).end_object(), kEverySpace);
}

struct Change {
  std::string_view name, value;
};

// "clr_<name>=1" empties a setting.
Change change_of(Json parameter) {
  if (starts_with(parameter.key(), "clr_") && parameter.text() == "1")
    return {parameter.key().substr(4), ""};
  return {parameter.key(), parameter.text()};
}

Response change_settings(World& world, const Request& request) {
  Settings& settings = world.settings;
  const bool clears_memory = request.text("clearMem") == "1";
  bool any = clears_memory;
  // All are checked before any is stored.
  for (const Json parameter : request.parameters().members()) {
    const auto [name, value] = change_of(parameter);
    if (!settings.is_editable(name)) continue;
    any = true;
    const std::string problem = settings.check(name, settings.fit(name, value));
    if (!problem.empty()) return Response::error(400, std::string(name) + " " + problem);
  }
  if (!any) return Response::error(400, "no known setting");
  bool stored = !clears_memory || NoteFile::running_memory(kOwnerSpace, world.options).save({});
  std::vector<std::string_view> cut;
  for (const Json parameter : request.parameters().members()) {
    const auto [name, value] = change_of(parameter);
    if (!settings.is_editable(name)) continue;
    stored &= settings.set(name, settings.fit(name, value));
    if (settings.fit(name, value) != value) cut.push_back(name);
  }
  // A new key or address deserves a try at once.
  world.breakers.reset();
  if (!stored) return Response::error(507, "not stored");
  return json_response([&](JsonWriter& out) {
    out.boolean("ok", true);
    if (!cut.empty()) out.texts("cut", cut);
  });
}

Response last_turn(const Agent& agent) {
  Response response;
  JsonWriter out(response.body);
  if (agent.write_last_turn(out)) return response;
  return Response::error(404, "no turn since the last reset");
}

}  // namespace

void add_device_routes(Router& router, World& world, Agent& agent) {
  router.read("GET", "/api/state", [&](const Request&) {
    return json_response([&](JsonWriter& out) { write_state(out, world); });
  });
  router.read("GET", "/api/orch", [&](const Request&) {
    return json_response([&](JsonWriter& out) { write_orch(out, world, agent); });
  });
  router.write("POST", "/api/orch",
               [&](const Request& request) { return change_settings(world, request); });
  router.read("GET", "/api/lastturn", [&](const Request&) { return last_turn(agent); });
  if constexpr (kTestHooks) {
    router.raw("POST", "/api/test/parse", [](const HttpMessage& message, Caller) {
      return json_response([&](JsonWriter& out) { Turn(message.body.view()).write_members(out); });
    });
  }
}

}  // namespace nimbus
