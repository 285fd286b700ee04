#include "agent/tools.hpp"

#include <cstdlib>

#include "agent/memory.hpp"
#include "provider/wire.hpp"
#include "util/assets.hpp"
#include "util/log.hpp"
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

// Why this caller may not use the tool, or "".
std::string_view objection(const Tool& tool, const Origin& origin) {
  if (tool.is_owners && origin.space != kOwnerSpace) return "only the owner may do that";
  return tool.needs_attendance && origin.is_unattended() ? "not in an unattended turn" : "";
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

bool ToolCall::is_owners() const { return origin.space == kOwnerSpace; }

ToolResult ToolResult::json(const std::function<void(JsonWriter&)>& write) {
  ToolResult result;
  JsonWriter out(result.text);
  write(out.object());
  out.end_object();
  return result;
}

Tools::Tools(History& audit, const Calendar& calendar, Signals& signals)
    : audit_(audit), calendar_(calendar), signals_(signals) {
  for (const std::string_view source : objects_in(asset("tools.json"))) {
    const auto tool = JsonDocument::required(source);
    summaries_.append(tool["name"].text()).append(": ").append(tool["description"].text()) += '\0';
    tools_.push_back({source, "", tool["admin"].exists(), tool["attended"].exists(), nullptr});
  }
  std::string_view rest = summaries_;
  for (Tool& tool : tools_) tool.summary = take_until(rest, '\0');
}

void Tools::add(std::string_view name, decltype(Tool::handler) handler) {
  for (Tool& tool : tools_) {
    if (tool.name() != name) continue;
    tool.handler = handler;
    return;
  }
  log_error("tools", "%s is not in data/tools.json", std::string(name).c_str());
  std::abort();
}

const Tool* Tools::find(std::string_view name) const {
  for (const Tool& tool : tools_) {
    if (tool.handler && tool.name() == name) return &tool;
  }
  return nullptr;
}

std::string_view Tools::name_behind(std::string_view on_the_wire) const {
  for (const Tool& tool : tools_) {
    if (wire_name(tool.name()) == on_the_wire) return tool.name();
  }
  return on_the_wire;
}

std::vector<const Tool*> Tools::manifest(const Origin& origin) const {
  std::vector<const Tool*> callable;
  callable.reserve(tools_.size());
  for (const Tool& tool : tools_) {
    if (tool.handler && objection(tool, origin).empty()) callable.push_back(&tool);
  }
  return callable;
}

ToolResult Tools::dispatch(std::string_view name, Json arguments, const Origin& origin) const {
  const Tool* tool = find(name);
  if (!tool) return ToolResult::failure("unknown_tool", "no such tool");
  if (const auto why = objection(*tool, origin); !why.empty()) {
    return ToolResult::failure("forbidden", why);
  }
  const JsonDocument description(tool->source);
  if (description.out_of_memory()) return ToolResult::failure("failed", "out of memory");
  const std::string problem = check_arguments(description["inputSchema"], arguments);
  if (!problem.empty()) return ToolResult::invalid(problem);
  const Deadline deadline(description["timeout_ms"].integer().value_or(0));
  ToolResult result = tool->handler({arguments, origin, deadline});
  if (!result.text.ok()) return ToolResult::failure("failed", "out of memory");
  // A tool that succeeded after its deadline still counts as a success.
  if (!result.ok() && deadline.passed()) result.error_type = "timeout";
  return result;
}

ToolResult Tools::call(std::string_view name, Json given, const Origin& origin) {
  const int64_t started = port::uptime_ms();
  ToolResult result = dispatch(name, given, origin);
  Buffer arguments, text, tags;
  JsonWriter(arguments).copy(given);
  text << name << " " << cap_utf8(arguments.view(), kAuditArgumentsMax);
  tags << origin.source << " " << origin.space << " " << (result.ok() ? "ok" : result.error_type);
  if (!result.ok()) tags << ": " << cap_utf8(result.text.view(), kAuditErrorMax);
  audit_.append({"system", "tool", "log", text.view(), calendar_.now().value_or(0), "", tags.view(),
                 port::uptime_ms() - started});
  if (is_one_of(result.error_type, {"failed", "timeout"})) signals_.emit("tool_failed", name);
  if (result.ok() && name == "memory.write") signals_.emit("memory_saved", origin.space);
  return result;
}

}  // namespace nimbus
