#include "agent/memory_tools.hpp"

#include <algorithm>

#include "agent/turn.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

ToolResult done(std::string_view what, int64_t id) {
  return ToolResult::success(std::string(what) + " " + fact_name(id));
}

ToolResult failed(std::string_view why) { return ToolResult::failure("failed", why); }
ToolResult not_found() {
  return ToolResult::failure("not_found", "give the id, or text from exactly one memory");
}

size_t limit_of(const ToolCall& call) {
  return std::clamp<int64_t>(call.arguments["n_results"].integer().value_or(5), 1, 100);
}

// Only in the caller's space, and never by a guess between several.
std::optional<Fact> named_fact(const FactStore& store, const ToolCall& call,
                               const char* text_name) {
  const std::string_view name = call.arguments["id"].text(),
                         text = call.arguments[text_name].text();
  const auto ids = store.ids_where([&, id = fact_id(name)](const Fact& fact) {
    if (fact.space() != call.origin.space) return false;
    return name.empty() ? !text.empty() && fact.content().find(text) != text.npos : fact.id == id;
  });
  return ids.size() == 1 ? store.find(ids[0]) : std::nullopt;
}

FactState state_from(Json arguments, FactState state) {
  state.importance = round_importance(
      std::clamp(arguments["importance"].number().value_or(state.importance), 0.0, 1.0));
  state.permanent = arguments["permanent"].boolean().value_or(state.permanent);
  state.ttl_hours = ttl_hours_of(arguments["ttl"].text()).value_or(state.ttl_hours);
  state.set_type(arguments["type"].text());
  return state;
}

ToolResult listing(const FactStore& store, const std::vector<FactStore::Hit>& hits) {
  ToolResult result = ToolResult::success(hits.empty() ? "No memories match." : "");
  for (const Buffer& line : bullets(store, hits, true)) {
    result.text << (result.text.empty() ? "" : "\n") << line;
  }
  return result;
}

ToolResult save(Memory& memory, const ToolCall& call, const Fact* old) {
  const std::string_view content = call.arguments["content"].text();
  // A turn's blank item is kept, as on the released device.
  if (call.origin.source == "web" && trim(content).empty())
    return ToolResult::invalid("content is required");
  Buffer metadata;
  if (call.arguments["metadata"].is_object()) JsonWriter(metadata).copy(call.arguments["metadata"]);
  if (!metadata.ok()) return failed("out of memory");
  if (metadata.size() > Fact::kMetadataMax)
    return ToolResult::invalid("metadata is longer than 512 bytes");
  Memory::Draft draft{call.origin.space, call.origin.source, content,
                      state_from(call.arguments, old ? old->state : FactState())};
  if (old) {
    draft.replaces = old->id;
  } else {
    draft.state.creator = call.origin.source == "web";
  }
  draft.metadata = old && metadata.empty() ? old->metadata() : metadata.view();
  const auto written = memory.write(draft, call.deadline);
  if (!written.problem.empty()) return failed(written.problem);
  return done(old ? "Updated" : written.was_known ? "Already known as" : "Stored as", written.id);
}

ToolResult search(Memory& memory, const FactStore& store, const ToolCall& call) {
  const std::string_view query = call.arguments["query"].text();
  if (query.empty()) return ToolResult::invalid("query is required");
  const auto found = memory.search(store, call.origin.space, query, limit_of(call), call.deadline);
  return found.problem.empty() ? listing(store, found.hits) : failed(found.problem);
}

ToolResult update(Memory& memory, const ToolCall& call) {
  const std::optional<Fact> old = named_fact(memory.facts, call, "old");
  return old ? save(memory, call, &*old) : not_found();
}

ToolResult pin(Memory& memory, const ToolCall& call) {
  const std::optional<Fact> fact = named_fact(memory.facts, call, "content");
  if (!fact) return not_found();
  const std::string_view action = call.arguments["action"].text();
  const bool stored = action == "delete" ? memory.facts.erase({fact->id})
                                         : memory.set_permanent(fact->id, action == "pin");
  if (!stored) return ToolResult::not_stored();
  return done(action == "delete" ? "Deleted" : action == "pin" ? "Pinned" : "Unpinned", fact->id);
}

ToolResult use_archive(Memory& memory, const ToolCall& call) {
  const FactStore& archive = *memory.archive;
  const std::string_view action = call.arguments["action"].text();
  if (action == "search") return search(memory, archive, call);
  if (action == "restore") {
    const std::optional<Fact> fact = named_fact(archive, call, "query");
    if (!fact) return not_found();
    const std::string problem = memory.restore(fact->id);
    return problem.empty() ? done("Restored", fact->id) : failed(problem);
  }
  const auto ids =
      archive.ids_where([&](const Fact& fact) { return fact.space() == call.origin.space; });
  std::vector<FactStore::Hit> newest;
  for (auto id = ids.rbegin(); id != ids.rend() && newest.size() < limit_of(call); ++id) {
    newest.push_back({*id, 0});
  }
  return listing(archive, newest);
}

}  // namespace

void add_memory_tools(Tools& tools, Memory& memory) {
  tools.add("memory.write", [&](const ToolCall& call) { return save(memory, call, nullptr); });
  tools.add("memory.search",
            [&](const ToolCall& call) { return search(memory, memory.facts, call); });
  tools.add("memory.update", [&](const ToolCall& call) { return update(memory, call); });
  tools.add("memory.pin", [&](const ToolCall& call) { return pin(memory, call); });
  if (memory.archive) {
    tools.add("memory.archive", [&](const ToolCall& call) { return use_archive(memory, call); });
  }
}

}  // namespace nimbus
