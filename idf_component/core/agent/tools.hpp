// The tool registry. data/tools.json describes each tool once, for the prompt, for MCP, and for the
// checks on every call: who may make it, with what arguments, and for how long.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "health/signals.hpp"
#include "net/stream.hpp"
#include "store/history.hpp"
#include "util/calendar.hpp"
#include "util/json.hpp"

namespace nimbus {

struct Origin {
  // It acts on a sub-agent's words, with nobody watching.
  bool is_unattended() const { return source == "synthesis"; }

  std::string_view space;
  // "turn", "synthesis", "mcp" or "web".
  std::string_view source;
  // Where later news goes: a Telegram chat id, "serial" or "web".
  std::string_view chat = "web";
};

struct ToolCall {
  bool is_owners() const;

  Json arguments;
  const Origin& origin;
  Deadline deadline;
};

struct ToolResult {
  static ToolResult success(std::string_view output) { return {"", Buffer(output)}; }
  // `type` is unknown_tool, forbidden, invalid_arguments, not_found, timeout or failed.
  static ToolResult failure(std::string_view type, std::string_view why) {
    return {type, Buffer(why)};
  }
  static ToolResult invalid(std::string_view why) { return failure("invalid_arguments", why); }
  static ToolResult not_stored() { return failure("failed", "it could not be stored"); }
  // The object with the members that `write` adds.
  static ToolResult json(const std::function<void(JsonWriter&)>& write);

  bool ok() const { return error_type.empty(); }

  std::string_view error_type;
  // The output, or why there is none.
  Buffer text;
};

struct Tool {
  std::string_view name() const { return summary.substr(0, summary.find(':')); }

  // Its description as JSON. Parsed, they would all take more RAM than a board without PSRAM has.
  std::string_view source;
  // "name: description"
  std::string_view summary;
  bool is_owners, needs_attendance;
  std::function<ToolResult(const ToolCall&)> handler;
};

class Tools {
 public:
  Tools(History& audit, const Calendar& calendar, Signals& signals);

  // A name that data/tools.json lacks stops the boot.
  void add(std::string_view name, decltype(Tool::handler) handler);
  bool has(std::string_view name) const { return find(name) != nullptr; }
  // The tool that a provider knows by that name; else the name itself.
  std::string_view name_behind(std::string_view on_the_wire) const;
  // Those that this caller may call.
  std::vector<const Tool*> manifest(const Origin& origin) const;
  // On the turn task only. Every call leaves a row in the history, refused ones too.
  ToolResult call(std::string_view name, Json arguments, const Origin& origin);

 private:
  const Tool* find(std::string_view name) const;
  ToolResult dispatch(std::string_view name, Json arguments, const Origin& origin) const;

  History& audit_;
  const Calendar& calendar_;
  Signals& signals_;
  std::string summaries_;
  std::vector<Tool> tools_;
};

}  // namespace nimbus
