#include "agent/effects.hpp"

#include "store/notes.hpp"
#include "store/scratchpad.hpp"
#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kEchoMax = 120;

bool change_scratchpad(const ScratchpadChange& change, const Options& options) {
  Scratchpad pad = Scratchpad::load(options);
  if (change.active) pad.set_active(*change.active);
  for (size_t tier = 0; tier < change.tiers.size(); ++tier) {
    if (!change.tiers[tier]) continue;
    pad.tiers[tier].clear();
    for (const std::string_view item : *change.tiers[tier]) pad.add(tier, item);
  }
  return pad.save(options);
}

ToolResult call_tool(World& world, std::string_view name, const Buffer& arguments,
                     std::string_view space) {
  const JsonDocument parsed(arguments.view());
  if (!arguments.ok() || parsed.out_of_memory()) {
    return ToolResult::failure("failed", "out of memory");
  }
  return world.tools.call(name, {parsed.root(), space, "turn"});
}

void report(Effects& effects, std::string_view field, std::string_view subject,
            const ToolResult& result) {
  append_one_line(effects.feedback << field << " \"", cap_utf8(subject, kEchoMax));
  effects.feedback << (result.ok() ? "\":\n" : "\" failed: ") << result.text << "\n";
}

void act_on_device(World& world, const Turn& turn, std::string_view space, Effects& effects) {
  for (const DeviceAction& action : turn.device) {
    Buffer arguments;
    JsonWriter out(arguments);
    out.object().key("action").copy(action.request).end_object();
    const ToolResult result = call_tool(world, "device.control", arguments, space);
    if (!result.ok()) report(effects, "device", action.type, result);
  }
}

void write_facts(World& world, const Turn& turn, std::string_view space, Effects& effects) {
  for (const MemoryWrite& item : turn.mem_write) {
    Buffer arguments;
    JsonWriter out(arguments);
    item.write(out);
    const ToolResult result = call_tool(world, "memory.write", arguments, space);
    if (result.ok()) continue;
    log_error("agent", "mem_write failed: %s", std::string(result.text.view()).c_str());
    effects.all_stored = false;
    report(effects, "mem_write", item.content, result);
  }
}

void answer_queries(World& world, const Turn& turn, std::string_view space, Effects& effects) {
  for (const std::string_view query : turn.mem_query) {
    Buffer arguments;
    JsonWriter(arguments).object().text("query", query).end_object();
    report(effects, "mem_query", query, call_tool(world, "memory.search", arguments, space));
  }
}

void refuse_sessions(const std::vector<SessionOp>& ops, Effects& effects) {
  for (const SessionOp& op : ops) {
    if (op.op == "list") continue;
    const bool converses = is_one_of(op.op, {"tell", "poll"});
    effects.feedback << "session_ops " << op.op << ": "
                     << notice(converses ? "no_conversation" : "no_sub_agents") << "\n";
  }
}

}  // namespace

Effects apply_turn(World& world, const Turn& turn, std::string_view space) {
  Effects effects;
  if (!turn.memory.empty()) {
    effects.all_stored &=
        NoteFile::running_memory(space, world.options).save({std::string(turn.memory)});
  }
  // The scratchpad is in the owner's every prompt, so nobody else may write it.
  if (turn.scratchpad && space == kOwnerSpace) {
    effects.all_stored &= change_scratchpad(*turn.scratchpad, world.options);
  }
  act_on_device(world, turn, space, effects);
  write_facts(world, turn, space, effects);
  answer_queries(world, turn, space, effects);
  refuse_sessions(turn.spawn, effects);
  refuse_sessions(turn.session_ops, effects);
  return effects;
}

}  // namespace nimbus
