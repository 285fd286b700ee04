#include "web/mcp.hpp"

#include "util/config.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr std::string_view kNewestVersion = "2025-11-25";

bool is_supported(std::string_view version) {
  return is_one_of(version, {"2024-11-05", "2025-03-26", "2025-06-18", kNewestVersion});
}

Response envelope(Json id, std::string_view member, const std::function<void(JsonWriter&)>& write) {
  return json_response([&](JsonWriter& out) {
    write(out.text("jsonrpc", "2.0").key("id").copy(id).key(member).object());
    out.end_object();
  });
}

Response rpc_error(Json id, int code, std::string_view message, int status = 200) {
  Response response = envelope(
      id, "error", [&](JsonWriter& out) { out.integer("code", code).text("message", message); });
  response.status = status;
  return response;
}

Response initialize(Json id, std::string_view offered) {
  return envelope(id, "result", [&](JsonWriter& out) {
    out.text("protocolVersion", is_supported(offered) ? offered : kNewestVersion);
    out.key("capabilities").raw("{\"tools\":{}}").key("serverInfo").object();
    out.text("name", "nimbus").text("version", kFirmwareVersion).end_object();
  });
}

Response list_tools(Json id, const Tools& tools, const Origin& origin) {
  return envelope(id, "result", [&](JsonWriter& out) {
    out.key("tools").array();
    for (const Tool* callable : tools.manifest(origin)) {
      const JsonDocument tool(callable->source);
      if (tool.out_of_memory()) out.fail();
      out.object();
      for (const char* name : {"name", "description", "inputSchema"})
        out.key(name).copy(tool[name]);
      out.end_object();
    }
    out.end_array();
  });
}

Response call_tool(Json id, Json parameters, Tools& tools, const Origin& origin) {
  const ToolResult result = tools.call(parameters["name"].text(), parameters["arguments"], origin);
  return envelope(id, "result", [&](JsonWriter& out) {
    out.key("content").array().object().text("type", "text").text("text", result.text.view());
    out.end_object().end_array().boolean("isError", !result.ok());
    const std::string_view text = result.text.view();
    out.key("structuredContent").object().boolean("success", result.ok());
    out.text("output", result.ok() ? text : "").text("error", result.ok() ? "" : text);
    out.text("error_type", result.error_type).end_object();
  });
}

// A page from elsewhere must not reach the device through its visitor's browser.
bool has_foreign_origin(const HttpMessage& message) {
  const std::string_view origin = message.header("origin");
  return !origin.empty() && origin != "http://" + std::string(message.header("host"));
}

// The token's holder is the owner. A test build lets them act as a Telegram chat, to try the rails.
std::string chat_of(const HttpMessage& message, const Settings& settings) {
  const std::string_view chat = kTestHooks ? message.header("x-nimbus-as-chat") : "";
  return parse_integer(chat) ? std::string(chat) : settings.telegram_owner();
}

std::optional<Response> handle(World& world, const HttpMessage& message, Caller caller) {
  if (!world.settings.is_on("mcpOn")) return Response::error(403, "MCP is off: set mcpOn");
  if (has_foreign_origin(message)) return Response::error(403, "foreign origin");
  const JsonDocument request(message.body.view());
  if (request.out_of_memory()) return Response::error(503, "out of memory");
  if (!request.root().exists()) return rpc_error({}, -32700, "parse error", 400);
  const Json id = request["id"], parameters = request["params"];
  const std::string_view method = request["method"].text();
  const bool id_is_valid = !id.exists() || id.is_string() || id.integer();
  if (request["jsonrpc"].text() != "2.0" || method.empty() || !id_is_valid) {
    return rpc_error({}, -32600, "invalid request", 400);
  }
  const std::string_view version = message.header("mcp-protocol-version");
  if (!version.empty() && !is_supported(version)) {
    return rpc_error(id, -32600, "unsupported protocol version", 400);
  }
  if (!id.exists()) return Response{202, {}};
  if (method == "initialize") return initialize(id, parameters["protocolVersion"].text());
  if (method == "ping") return envelope(id, "result", [](JsonWriter&) {});
  const std::string chat = chat_of(message, world.settings);
  const std::string space =
      chat.empty() ? std::string(kOwnerSpace) : space_of_chat(chat, world.settings);
  const Origin origin{space, "mcp", chat.empty() ? "web" : std::string_view(chat)};
  if (method == "tools/list") {
    if (!parameters["cursor"].is_missing()) return rpc_error(id, -32602, "unknown cursor");
    return list_tools(id, world.tools, origin);
  }
  if (method != "tools/call") return rpc_error(id, -32601, "unknown method");
  if (!world.tools.has(parameters["name"].text())) return rpc_error(id, -32602, "unknown tool");
  if (caller == Caller::ServerTask) return std::nullopt;
  return call_tool(id, parameters, world.tools, origin);
}

}  // namespace

void add_mcp_route(Router& router, World& world) {
  router.raw("POST", "/mcp", [&](const HttpMessage& message, Caller caller) {
    return handle(world, message, caller);
  });
}

}  // namespace nimbus
