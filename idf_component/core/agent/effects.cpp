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
                     const Origin& origin) {
  const JsonDocument parsed(arguments.view());
  if (!arguments.ok() || parsed.out_of_memory()) {
    return ToolResult::failure("failed", "out of memory");
  }
  return world.tools.call(name, parsed.root(), origin);
}

void report(Effects& effects, std::string_view field, std::string_view subject,
            const ToolResult& result) {
  append_one_line(effects.feedback << field << " \"", cap_utf8(subject, kEchoMax));
  effects.feedback << (result.ok() ? "\":\n" : "\" failed: ") << result.text << "\n";
}

void act_on_device(World& world, const Turn& turn, const Origin& origin, Effects& effects) {
  for (const DeviceAction& action : turn.device) {
    Buffer arguments;
    JsonWriter out(arguments);
    out.object().key("action").copy(action.request).end_object();
    const ToolResult result = call_tool(world, "device.control", arguments, origin);
    if (!result.ok()) report(effects, "device", action.type, result);
    if (action.type == "config" && result.error_type == "failed") effects.all_stored = false;
  }
}

void write_facts(World& world, const Turn& turn, const Origin& origin, Effects& effects) {
  for (const MemoryWrite& item : turn.mem_write) {
    Buffer arguments;
    JsonWriter out(arguments);
    item.write(out);
    const ToolResult result = call_tool(world, "memory.write", arguments, origin);
    if (result.ok()) continue;
    log_error("agent", "mem_write failed: %s", std::string(result.text.view()).c_str());
    effects.all_stored = false;
    report(effects, "mem_write", item.content, result);
  }
}

void answer_queries(World& world, const Turn& turn, const Origin& origin, Effects& effects) {
  for (const std::string_view query : turn.mem_query) {
    Buffer arguments;
    JsonWriter(arguments).object().text("query", query).end_object();
    report(effects, "mem_query", query, call_tool(world, "memory.search", arguments, origin));
  }
}

void run_session_op(World& world, const SessionOp& op, const Origin& origin, Effects& effects) {
  if (op.op == "list") return;
  if (is_one_of(op.op, {"tell", "poll"})) {
    effects.feedback << "session_ops " << op.op << ": " << notice("no_conversation") << "\n";
    return;
  }
  SessionOp asked = op;
  if (asked.task.empty()) asked.task = op.message;
  Buffer arguments;
  JsonWriter out(arguments);
  asked.write(out);
  const bool spawns = op.op == "spawn";
  const ToolResult result =
      call_tool(world, spawns ? "session.spawn" : "session.terminate", arguments, origin);
  report(effects, op.op, spawns ? asked.task : op.id, result);
  effects.all_started &= result.ok() || !spawns;
}

}  // namespace

Effects apply_turn(World& world, const Turn& turn, const Origin& origin) {
  Effects effects;
  if (!turn.memory.empty()) {
    effects.all_stored &=
        NoteFile::running_memory(origin.space, world.options).save({std::string(turn.memory)});
  }
  // The scratchpad is in the owner's every prompt, so nobody else may write it.
  if (turn.scratchpad && origin.space == kOwnerSpace) {
    effects.all_stored &= change_scratchpad(*turn.scratchpad, world.options);
  }
  act_on_device(world, turn, origin, effects);
  write_facts(world, turn, origin, effects);
  answer_queries(world, turn, origin, effects);
  for (const auto* ops : {&turn.spawn, &turn.session_ops}) {
    for (const SessionOp& op : *ops) run_session_op(world, op, origin, effects);
  }
  return effects;
}

}  // namespace nimbus
