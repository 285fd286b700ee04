#include "web/memory_routes.hpp"

#include "store/blobs.hpp"
#include "store/scratchpad.hpp"
#include "web/tool_route.hpp"

namespace nimbus {
namespace {

void write_stats(JsonWriter& out, const World& world) {
  const FactStore& facts = world.memory.facts;
  out.integer("vectors", facts.size()).integer("maxVectors", world.memory.capacity());
  out.integer("scratchItems", Scratchpad::load(world.options).item_count());
  out.integer("episodicMsgs", world.history.indexed_messages());
  out.boolean("epiTruncated", world.history.is_truncated());
  out.text("epiFloor", world.card ? world.history.on_card()->floor_day() : "");
  out.boolean("embedAvailable", world.provider.can_embed());
  out.boolean("embedLocked", world.memory.reembed_progress().total > 0);
  out.integer("archived", world.memory.archive ? world.memory.archive->size() : 0);
  const BlobTotals blobs = world.card ? count_blobs(*world.card) : BlobTotals();
  out.integer("blobFiles", blobs.files).integer("blobBytes", blobs.bytes);
  out.integer("dbBytes", facts.stored_bytes());
  const bool is_lost = world.has_lost_card();
  out.boolean("sdPresent", world.card && !is_lost).boolean("sdLost", is_lost);
  out.boolean("flashFull", world.is_flash_full());
  out.text("store", !facts.is_durable()                  ? "ram"
                    : world.card && !facts.is_spilling() ? "sd"
                                                         : "flash");
  EmbeddingConfig::load(world.settings).write_members(out.key("embed").object());
  out.end_object();
}

Response change_scratchpad(World& world, const Request& request) {
  const ToolResult result =
      world.tools.call("memory.scratchpad", request.typed().root(), {kOwnerSpace, "web"});
  if (!result.ok()) return refusal_of(result);
  return json_response([&](JsonWriter& out) {
    Scratchpad::load(world.options).write_members(out.boolean("ok", true));
  });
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

void add_memory_routes(Router& router, World& world, const Agent& agent) {
  router.read("GET", "/api/mem/stats", [&](const Request&) {
    return json_response([&](JsonWriter& out) { write_stats(out, world); });
  });
  router.read("GET", "/api/mem/scratchpad", [&](const Request&) {
    return json_response(
        [&](JsonWriter& out) { Scratchpad::load(world.options).write_members(out); });
  });
  router.write("POST", "/api/mem/scratchpad",
               [&](const Request& request) { return change_scratchpad(world, request); });
  router.read("GET", "/api/mem/working", [&](const Request&) {
    return json_response([&](JsonWriter& out) {
      const auto write = [&](const Prompt& prompt) { prompt.write_members(out); };
      const bool was_sent = agent.view_last_prompt(write);
      out.boolean("preview", !was_sent);
    });
  });
  router.read("GET", "/api/mem/config",
              [&](const Request&) { return show(MemoryConfig::load(world.settings)); });
  router.write("PUT", "/api/mem/config",
               [&](const Request& request) { return change_config(world.settings, request); });
}

}  // namespace nimbus
