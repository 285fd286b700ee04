#include "web/memory_routes.hpp"

#include "store/scratchpad.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

void write_stats(JsonWriter& out, const World& world) {
  const FactStore& facts = world.memory.facts;
  out.integer("vectors", facts.size()).integer("maxVectors", world.memory.capacity());
  out.integer("scratchItems", Scratchpad::load().item_count());
  out.integer("episodicMsgs", world.history.indexed_rows());
  out.boolean("epiTruncated", world.history.is_truncated());
  out.boolean("embedAvailable", world.provider.has_key());
  out.boolean("sdPresent", world.card != nullptr);
  out.text("store", !facts.is_durable() ? "ram" : world.card ? "sd" : "flash");
  out.key("embed").object().text("provider", "openai");
  out.text("model", world.settings.get("embModel"));
  out.integer("dims", parse_integer(world.settings.get("embDims")).value_or(0)).end_object();
}

Response show(const MemoryConfig& config) {
  Response response;
  JsonWriter out(response.body);
  config.write(out);
  return response;
}

Response change_config(Settings& settings, const Request& request) {
  MemoryConfig config = MemoryConfig::load(settings);
  if (config.update(request.numbers().root()) == 0) {
    return Response::error(400, "no known setting with a number");
  }
  return config.save(settings) ? show(config) : Response::error(507, "not stored");
}

}  // namespace

void add_memory_routes(Router& router, World& world) {
  router.read("GET", "/api/mem/stats", [&](const Request&) {
    return json_response([&](JsonWriter& out) { write_stats(out, world); });
  });
  router.read("GET", "/api/mem/scratchpad", [](const Request&) {
    return json_response([](JsonWriter& out) { Scratchpad::load().write_members(out); });
  });
  router.read("GET", "/api/mem/config",
              [&](const Request&) { return show(MemoryConfig::load(world.settings)); });
  router.write("PUT", "/api/mem/config",
               [&](const Request& request) { return change_config(world.settings, request); });
}

}  // namespace nimbus
