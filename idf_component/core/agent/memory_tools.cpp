#include "agent/memory_tools.hpp"

#include <algorithm>

#include "agent/turn.hpp"

namespace nimbus {
namespace {

ToolResult write(Memory& memory, const ToolCall& call) {
  const Json arguments = call.arguments;
  FactState state;
  state.importance = std::clamp(arguments["importance"].number().value_or(0.5), 0.0, 1.0);
  state.permanent = arguments["permanent"].boolean().value_or(false);
  state.ttl_hours = ttl_hours_of(arguments["ttl"].text()).value_or(state.ttl_hours);
  const auto written = memory.write(call.space, call.source, arguments["content"].text(), state);
  if (!written.problem.empty()) return ToolResult::failure("failed", written.problem);
  ToolResult result = ToolResult::success(written.was_known ? "Already known as m" : "Stored as m");
  result.text << written.id;
  return result;
}

ToolResult search(Memory& memory, const ToolCall& call) {
  const int64_t limit =
      std::clamp<int64_t>(call.arguments["n_results"].integer().value_or(5), 1, 100);
  const auto found = memory.search(call.space, call.arguments["query"].text(), limit);
  if (!found.problem.empty()) return ToolResult::failure("failed", found.problem);
  ToolResult result = ToolResult::success(found.hits.empty() ? "No memories match." : "");
  for (const Buffer& line : memory.bullets(found.hits)) {
    result.text << (result.text.empty() ? "" : "\n") << line;
  }
  return result;
}

}  // namespace

void add_memory_tools(Tools& tools, Memory& memory) {
  tools.add("memory.write", [&](const ToolCall& call) { return write(memory, call); });
  tools.add("memory.search", [&](const ToolCall& call) { return search(memory, call); });
}

}  // namespace nimbus
