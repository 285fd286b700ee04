#include "agent/context_tools.hpp"

#include <algorithm>

#include "store/history_search.hpp"
#include "store/scratchpad.hpp"

namespace nimbus {
namespace {

ToolResult configure(Settings& settings, const ToolCall& call) {
  MemoryConfig config = MemoryConfig::load(settings);
  if (call.arguments["action"].text() == "update") {
    if (!call.is_owners()) return ToolResult::failure("forbidden", "only the owner may do that");
    if (config.update(call.arguments) == 0) return ToolResult::invalid("no setting was given");
    if (!config.save(settings)) return ToolResult::not_stored();
  }
  ToolResult result;
  JsonWriter out(result.text);
  config.write(out);
  return result;
}

// Returns what is wrong with the request, or "".
std::string_view edit(Scratchpad& pad, Json arguments) {
  const std::string_view action = arguments["action"].text(), text = arguments["text"].text();
  const auto& names = Scratchpad::kTierNames;
  const size_t tier =
      std::find(names.begin(), names.end(), arguments["tier"].text()) - names.begin();
  if (action == "set_active") {
    pad.set_active(text);
  } else if (tier == names.size()) {
    if (action != "clear") return "tier is required";
    pad = {};
  } else if (action == "add") {
    if (!pad.add(tier, text)) return "text is blank, or the tier is full";
  } else {
    pad.tiers[tier].clear();
    if (action == "clear") return "";
    for (const Json item : arguments["items"].items()) pad.add(tier, item.text());
  }
  return "";
}

ToolResult use_scratchpad(const Options& options, const ToolCall& call) {
  Scratchpad pad = Scratchpad::load(options);
  if (call.arguments["action"].text() != "view") {
    if (const auto problem = edit(pad, call.arguments); !problem.empty())
      return ToolResult::invalid(problem);
    if (!pad.save(options)) return ToolResult::not_stored();
  }
  return ToolResult::json([&](JsonWriter& out) { pad.write_members(out); });
}

ToolResult search(const World& world, const ToolCall& call) {
  const Json arguments = call.arguments;
  const auto now = world.calendar.now();
  const auto hours_ago = [&](const char* name) -> std::optional<int64_t> {
    const auto hours = arguments[name].integer();
    if (!hours || !now) return std::nullopt;
    return *now - std::clamp<int64_t>(*hours, 0, *now / 3600) * 3600;
  };
  if (!now && (arguments["since_hours"].integer() || arguments["before_hours"].integer())) {
    return ToolResult::failure("failed", "the date is not known yet");
  }
  // Anyone else reads only their own chat, whose space is "chat<id>".
  const std::string_view session =
      call.is_owners() ? arguments["session"].text() : call.origin.space.substr(4);
  const std::string_view kind = arguments["kind"].text();
  const HistoryQuery query{kind.empty() ? "message" : kind,
                           session,
                           arguments["text"].text(),
                           hours_ago("since_hours"),
                           hours_ago("before_hours"),
                           arguments["before"].text(),
                           arguments["limit"].integer().value_or(20)};
  bool understood = false;
  ToolResult result = ToolResult::json(
      [&](JsonWriter& out) { understood = search_history(world.history, query, out); });
  return understood ? std::move(result) : ToolResult::invalid("before is not a cursor");
}

}  // namespace

void add_context_tools(World& world) {
  world.tools.add("memory.config",
                  [&](const ToolCall& call) { return configure(world.settings, call); });
  world.tools.add("memory.scratchpad",
                  [&](const ToolCall& call) { return use_scratchpad(world.options, call); });
  world.tools.add("memory.episodic", [&](const ToolCall& call) { return search(world, call); });
}

}  // namespace nimbus
