#include "agent/tools.hpp"

#include "util/assets.hpp"

namespace nimbus {
namespace {

bool has_type(Json value, std::string_view type) {
  if (type == "string") return value.is_string();
  if (type == "number") return value.number().has_value();
  if (type == "integer") return value.integer().has_value();
  if (type == "boolean") return value.boolean().has_value();
  return type == "array" ? value.is_array() : value.is_object();
}

bool is_listed(Json value, Json choices) {
  for (const Json choice : choices.items()) {
    if (choice.text() == value.text()) return true;
  }
  return !choices.exists();
}

// What is wrong with the arguments, or "".
std::string check_arguments(Json schema, Json arguments) {
  for (const Json name : schema["required"].items()) {
    const Json value = arguments[name.text()];
    if (value.is_missing() || (value.is_string() && value.text().empty())) {
      return std::string(name.text()) + " is required";
    }
  }
  for (const Json property : schema["properties"].members()) {
    const Json value = arguments[property.key()];
    if (value.is_missing()) continue;
    const std::string name(property.key());
    const std::string type(property["type"].text());
    if (!has_type(value, type)) return name + " must be of type " + type;
    if (!is_listed(value, property["enum"])) return name + " is not one of the listed values";
  }
  return "";
}

}  // namespace

Tools::Tools() : descriptions_(asset("tools.json")) {}

void Tools::add(std::string_view name, Handler handler) {
  for (const Json description : descriptions_.root().items()) {
    if (description["name"].text() == name) tools_.push_back({description, handler});
  }
}

const Tools::Tool* Tools::find(std::string_view name) const {
  for (const Tool& tool : tools_) {
    if (tool.description["name"].text() == name) return &tool;
  }
  return nullptr;
}

bool Tools::has(std::string_view name) const { return find(name) != nullptr; }

std::vector<Json> Tools::manifest() const {
  std::vector<Json> descriptions;
  for (const Tool& tool : tools_) descriptions.push_back(tool.description);
  return descriptions;
}

ToolResult Tools::call(std::string_view name, const ToolCall& call) const {
  const Tool* tool = find(name);
  if (!tool) return ToolResult::failure("unknown_tool", "no such tool");
  const std::string problem = check_arguments(tool->description["inputSchema"], call.arguments);
  if (!problem.empty()) return ToolResult::failure("invalid_arguments", problem);
  ToolResult result = tool->handler(call);
  if (!result.text.ok()) return ToolResult::failure("failed", "out of memory");
  return result;
}

}  // namespace nimbus
