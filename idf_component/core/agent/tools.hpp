// The tool registry. data/tools.json describes each tool once, for the prompt, for MCP and for
// checking arguments.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "util/json.hpp"

namespace nimbus {

struct ToolCall {
  Json arguments;
  std::string_view space;
  // Who is calling: "turn" or "mcp".
  std::string_view source;
};

struct ToolResult {
  static ToolResult success(std::string_view output) { return {"", Buffer(output)}; }
  static ToolResult failure(std::string_view type, std::string_view why) {
    return {type, Buffer(why)};
  }
  bool ok() const { return error_type.empty(); }

  std::string_view error_type;
  // The output, or why there is none.
  Buffer text;
};

class Tools {
 public:
  using Handler = std::function<ToolResult(const ToolCall&)>;

  Tools();
  void add(std::string_view name, Handler handler);

  bool has(std::string_view name) const;
  // The descriptions of the tools that can be called.
  std::vector<Json> manifest() const;
  ToolResult call(std::string_view name, const ToolCall& call) const;

 private:
  struct Tool {
    Json description;
    Handler handler;
  };
  const Tool* find(std::string_view name) const;

  JsonDocument descriptions_;
  std::vector<Tool> tools_;
};

}  // namespace nimbus
