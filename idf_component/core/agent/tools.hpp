// The tool registry. data/tools.json describes each tool once, for the prompt, for MCP, and for the
// checks on every call: who may make it, with what arguments, and for how long.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "net/stream.hpp"
#include "store/history.hpp"
#include "util/calendar.hpp"
#include "util/json.hpp"

namespace nimbus {

struct ToolCall {
  bool is_owners() const;

  Json arguments;
  std::string_view space;
  // Who is calling: "turn", "mcp" or "web".
  std::string_view source;
  // The registry sets it from the tool's timeout.
  Deadline deadline = Deadline();
};

struct ToolResult {
  static ToolResult success(std::string_view output) { return {"", Buffer(output)}; }
  // `type` is unknown_tool, forbidden, invalid_arguments, not_found, timeout or failed.
  static ToolResult failure(std::string_view type, std::string_view why) {
    return {type, Buffer(why)};
  }
  // The object with the members that `write` adds.
  static ToolResult json(const std::function<void(JsonWriter&)>& write);
  bool ok() const { return error_type.empty(); }

  std::string_view error_type;
  // The output, or why there is none.
  Buffer text;
};

class Tools {
 public:
  using Handler = std::function<ToolResult(const ToolCall&)>;

  Tools(History& audit, const Calendar& calendar);
  void add(std::string_view name, Handler handler);

  bool has(std::string_view name) const;
  // The descriptions of the tools that this space may call.
  std::vector<Json> manifest(std::string_view space) const;
  // On the turn task only. Every call leaves a row in the history, refused ones too.
  ToolResult call(std::string_view name, ToolCall call);

 private:
  struct Tool {
    Json description;
    Handler handler;
  };
  const Tool* find(std::string_view name) const;
  ToolResult dispatch(std::string_view name, ToolCall& call) const;

  History& audit_;
  const Calendar& calendar_;
  JsonDocument descriptions_;
  std::vector<Tool> tools_;
};

}  // namespace nimbus
