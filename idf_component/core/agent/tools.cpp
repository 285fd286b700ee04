#include "agent/tools.hpp"

#include "agent/memory.hpp"
#include "util/assets.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kAuditArgumentsMax = 500;
constexpr size_t kAuditErrorMax = 200;

bool has_type(Json value, std::string_view type) {
  if (type == "string") return value.is_string();
  if (type == "number") return value.number().has_value();
  if (type == "integer") return value.integer().has_value();
  if (type == "boolean") return value.boolean().has_value();
  return type == "array" ? value.is_array() : value.is_object();
}

bool may_call(std::string_view space, Json description) {
  return space == kOwnerSpace || !description["admin"].exists();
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

bool ToolCall::is_owners() const { return space == kOwnerSpace; }

ToolResult ToolResult::json(const std::function<void(JsonWriter&)>& write) {
  ToolResult result;
  JsonWriter out(result.text);
  write(out.object());
  out.end_object();
  return result;
}

Tools::Tools(History& audit, const Calendar& calendar)
    : audit_(audit),
      calendar_(calendar),
      descriptions_(JsonDocument::required(asset("tools.json"))) {}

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

std::vector<Json> Tools::manifest(std::string_view space) const {
  std::vector<Json> descriptions;
  for (const Tool& tool : tools_) {
    if (may_call(space, tool.description)) descriptions.push_back(tool.description);
  }
  return descriptions;
}

ToolResult Tools::dispatch(std::string_view name, ToolCall& call) const {
  const Tool* tool = find(name);
  if (!tool) return ToolResult::failure("unknown_tool", "no such tool");
  if (!may_call(call.space, tool->description))
    return ToolResult::failure("forbidden", "only the owner may do that");
  const std::string problem = check_arguments(tool->description["inputSchema"], call.arguments);
  if (!problem.empty()) return ToolResult::failure("invalid_arguments", problem);
  call.deadline = Deadline(tool->description["timeout_ms"].integer().value_or(0));
  ToolResult result = tool->handler(call);
  if (!result.text.ok()) return ToolResult::failure("failed", "out of memory");
  // Work that is done stays done, however long it took.
  if (!result.ok() && call.deadline.passed()) result.error_type = "timeout";
  return result;
}

ToolResult Tools::call(std::string_view name, ToolCall call) {
  const int64_t started = port::uptime_ms();
  ToolResult result = dispatch(name, call);
  Buffer arguments, text, tags;
  JsonWriter(arguments).copy(call.arguments);
  text << name << " " << cap_utf8(arguments.view(), kAuditArgumentsMax);
  tags << call.source << " " << call.space << " " << (result.ok() ? "ok" : result.error_type);
  if (!result.ok()) tags << ": " << cap_utf8(result.text.view(), kAuditErrorMax);
  audit_.append({"system", "tool", "log", text.view(), calendar_.now().value_or(0), "", tags.view(),
                 port::uptime_ms() - started});
  return result;
}

}  // namespace nimbus
