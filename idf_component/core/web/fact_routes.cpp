#include "web/fact_routes.hpp"

#include <algorithm>
#include <cmath>

#include "util/text.hpp"
#include "web/tool_route.hpp"

namespace nimbus {
namespace {

constexpr int64_t kPageMax = 200;

struct Page {
  explicit Page(const Request& request)
      : limit(std::clamp<int64_t>(request.integer("limit").value_or(50), 1, kPageMax)),
        offset(std::clamp<int64_t>(request.integer("offset").value_or(0), 0, 10000)) {}

  size_t limit, offset;
};

Response show(const FactStore& store, const std::vector<FactStore::Hit>& hits, Page page,
              bool is_search, size_t unsearched = 0) {
  return json_response([&](JsonWriter& out) {
    out.text("mode", is_search ? "search" : "browse").integer("total", hits.size());
    if (is_search) out.integer("unsearched", unsearched);
    out.key("entries").array();
    for (size_t at = page.offset; at < std::min(hits.size(), page.offset + page.limit); ++at) {
      const std::optional<Fact> fact = store.find(hits[at].id);
      if (!fact) continue;
      const FactState& state = fact->state;
      out.object().text("id", fact_name(fact->id)).text("content", fact->content());
      out.number("importance", state.importance).boolean("permanent", state.permanent);
      out.boolean("creator", state.creator)
          .text("source", fact->source())
          .text("space", fact->space());
      out.text("type", state.type_name());
      out.integer("ttlHours", state.ttl_hours).integer("tsHours", state.created / 3600);
      if (!fact->metadata().empty())
        out.key("metadata").copy(JsonDocument(fact->metadata()).root());
      if (is_search)
        out.number("distance", std::floor((1 - hits[at].similarity) * 1e4 + 0.5) / 1e4);
      out.end_object();
    }
    out.end_array();
  });
}

Response browse(const FactStore& store, const Request& request) {
  std::vector<FactStore::Hit> ranked;
  store.for_each([&](const Fact& fact) { ranked.push_back({fact.id, fact.state.importance}); });
  std::sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) {
    return std::pair(b.similarity, a.id) < std::pair(a.similarity, b.id);
  });
  return show(store, ranked, Page(request), false);
}

Response browse_or_search(Memory& memory, const Request& request) {
  const std::string_view query = request.text("query");
  if (query.empty()) return browse(memory.facts, request);
  const auto found = memory.search(memory.facts, kEverySpace, query, kPageMax,
                                   Deadline(Provider::kEmbedTimeoutMs));
  if (!found.problem.empty()) return Response::error(502, found.problem);
  const size_t searched = memory.facts.count(memory.searchable(kEverySpace));
  return show(memory.facts, found.hits, Page(request), true, memory.facts.size() - searched);
}

Response changed(const Memory& memory, std::optional<size_t> affected) {
  if (!affected) return Response::error(507, "not stored");
  return json_response([&](JsonWriter& out) {
    out.boolean("ok", true).integer("affected", *affected).integer("total", memory.facts.size());
  });
}

// Forgetting everything includes the archive, and the text in both journals.
Response flush(Memory& memory, bool keeps_permanent) {
  const auto goes = [&](const Fact& fact) { return !(keeps_permanent && fact.state.permanent); };
  const auto doomed = memory.facts.ids_where(goes);
  if (!memory.facts.erase(doomed)) return changed(memory, std::nullopt);
  memory.facts.compact();
  if (memory.archive &&
      !(memory.archive->erase(memory.archive->ids_where(goes)) && memory.archive->compact())) {
    return Response::error(507, "the facts are gone, but the archive could not be emptied");
  }
  return changed(memory, doomed.size());
}

Response add(World& world, const Request& request) {
  const ToolResult result =
      world.tools.call("memory.write", request.typed().root(), {kOwnerSpace, "web"});
  if (!result.ok()) return refusal_of(result);
  const std::string_view text = result.text.view();
  const bool is_new = starts_with(text, "Stored");
  return json_response([&](JsonWriter& out) {
    out.boolean("ok", true).integer("affected", is_new).integer("total", world.memory.facts.size());
    out.text("id", text.substr(text.rfind(' ') + 1)).boolean("duplicate", !is_new);
    out.boolean("cut", request.text("content").size() > Fact::kContentMax);
  });
}

Response operate(World& world, const Request& request) {
  Memory& memory = world.memory;
  const std::string_view op = request.text("op");
  if (op == "dedupe") return changed(memory, memory.remove_duplicates());
  if (op == "add") {
    return add(world, request);
  }
  if (is_one_of(op, {"flush", "flushnp"})) {
    if (request.text("confirm") != "DELETE")
      return Response::error(400, "flushing needs confirm=DELETE");
    return flush(memory, op == "flushnp");
  }
  if (!is_one_of(op, {"delete", "permanent", "temporary"}))
    return Response::error(400, "unknown op");
  const int64_t id = fact_id(request.text("id"));
  if (!memory.facts.find(id)) return Response::error(404, "no such memory");
  const bool stored =
      op == "delete" ? memory.facts.erase({id}) : memory.set_permanent(id, op == "permanent");
  return changed(memory, stored ? std::optional<size_t>(1) : std::nullopt);
}

Response restore(Memory& memory, const Request& request) {
  const int64_t id = fact_id(request.text("id"));
  if (!memory.archive->find(id)) return Response::error(404, "no such memory");
  const std::string problem = memory.restore(id);
  return problem.empty() ? changed(memory, 1) : Response::error(507, problem);
}

}  // namespace

void add_fact_routes(Router& router, World& world) {
  Memory& memory = world.memory;
  // A search needs the TLS work slot, so it waits for the turn task.
  router.add(
      "GET", "/api/mem/vector",
      [&](const Request& request) { return browse_or_search(memory, request); },
      [](const Request& request) { return !request.text("query").empty(); });
  router.write("POST", "/api/mem/vector",
               [&](const Request& request) { return operate(world, request); });
  router.write("POST", "/api/mem/vector/flush", [&](const Request& request) {
    const Json keep = request.parameters()["keep_permanent"];
    return flush(memory, keep.exists() && !is_one_of(keep.text(), {"0", "false"}));
  });
  router.write("POST", "/api/mem/vector/dedupe",
               [&](const Request&) { return changed(memory, memory.remove_duplicates()); });
  if (!memory.archive) return;
  router.read("GET", "/api/mem/archive",
              [&](const Request& request) { return browse(*memory.archive, request); });
  router.write("POST", "/api/mem/archive",
               [&](const Request& request) { return restore(memory, request); });
}

}  // namespace nimbus
