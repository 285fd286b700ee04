#include "web/mcp.hpp"

#include <algorithm>

#include "util/config.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

// Revision 2025-03-26 is left out, because it has batches.
constexpr std::string_view kHandshakeVersions[] = {"2024-11-05", "2025-06-18", "2025-11-25"};
// It has no handshake: each request names its version, in a header and again in `_meta`.
constexpr std::string_view kStatelessVersion = "2026-07-28";

bool has_handshake(std::string_view version) {
  return std::count(std::begin(kHandshakeVersions), std::end(kHandshakeVersions), version) > 0;
}

void write_versions(JsonWriter& out) {
  out.array().text(kStatelessVersion);
  for (const std::string_view version : kHandshakeVersions) out.text(version);
  out.end_array();
}

void write_server_info(JsonWriter& out) {
  out.object().text("name", "nimbus").text("version", kFirmwareVersion).end_object();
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

struct Call {
  Response result(const std::function<void(JsonWriter&)>& write) const {
    return envelope(id, "result", [&](JsonWriter& out) {
      write(out);
      if (is_stateless) out.text("resultType", "complete");
    });
  }

  // A list depends on the caller and on the card, so nobody may keep it.
  void forbid_caching(JsonWriter& out) const {
    if (is_stateless) out.integer("ttlMs", 0).text("cacheScope", "private");
  }

  Response error(int code, std::string_view message) const {
    return rpc_error(id, code, message, !is_stateless ? 200 : code == -32601 ? 404 : 400);
  }

  Json id, parameters;
  std::string_view method;
  bool is_stateless;
};

Response initialize(const Call& call) {
  const std::string_view offered = call.parameters["protocolVersion"].text();
  return call.result([&](JsonWriter& out) {
    out.text("protocolVersion",
             has_handshake(offered) ? offered : std::end(kHandshakeVersions)[-1]);
    write_server_info(out.key("capabilities").raw("{\"tools\":{}}").key("serverInfo"));
  });
}

Response discover(const Call& call) {
  return call.result([&](JsonWriter& out) {
    write_versions(out.key("supportedVersions"));
    out.key("capabilities").raw("{\"tools\":{}}").key("_meta").object();
    write_server_info(out.key("io.modelcontextprotocol/serverInfo"));
    call.forbid_caching(out.end_object());
  });
}

Response list_tools(const Call& call, const Tools& tools, const Origin& origin) {
  if (!call.parameters["cursor"].is_missing()) return call.error(-32602, "unknown cursor");
  return call.result([&](JsonWriter& out) {
    out.key("tools").array();
    for (const Tool* callable : tools.manifest(origin)) {
      const JsonDocument tool(callable->source);
      if (tool.out_of_memory()) out.fail();
      out.object();
      for (const char* name : {"name", "description", "inputSchema"})
        out.key(name).copy(tool[name]);
      out.end_object();
    }
    call.forbid_caching(out.end_array());
  });
}

Response call_tool(const Call& call, Tools& tools, const Origin& origin) {
  const ToolResult result =
      tools.call(call.parameters["name"].text(), call.parameters["arguments"], origin);
  return call.result([&](JsonWriter& out) {
    out.key("content").array().object().text("type", "text").text("text", result.text.view());
    out.end_object().end_array().boolean("isError", !result.ok());
    const std::string_view text = result.text.view();
    out.key("structuredContent").object().boolean("success", result.ok());
    out.text("output", result.ok() ? text : "").text("error", result.ok() ? "" : text);
    out.text("error_type", result.error_type).end_object();
  });
}

std::optional<Response> check_stateless(const Call& call, const HttpMessage& message) {
  const Json meta = call.parameters["_meta"];
  const Json version = meta["io.modelcontextprotocol/protocolVersion"];
  if (!version.is_string() || !meta["io.modelcontextprotocol/clientCapabilities"].is_object()) {
    return call.error(-32602, "_meta needs protocolVersion and clientCapabilities");
  }
  const bool names_tool = call.method == "tools/call";
  if (version.text() != message.header("mcp-protocol-version") ||
      call.method != message.header("mcp-method") ||
      (names_tool && call.parameters["name"].text() != message.header("mcp-name"))) {
    return call.error(-32020, "the headers do not match the body");
  }
  if (version.text() == kStatelessVersion) return std::nullopt;
  Response response = envelope(call.id, "error", [&](JsonWriter& out) {
    out.integer("code", -32022).text("message", "unsupported protocol version");
    write_versions(out.key("data").object().text("requested", version.text()).key("supported"));
    out.end_object();
  });
  response.status = 400;
  return response;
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
  const Call call{id, parameters, method,
                  version == kStatelessVersion ||
                      !parameters["_meta"]["io.modelcontextprotocol/protocolVersion"].is_missing()};
  if (!call.is_stateless && !version.empty() && !has_handshake(version)) {
    return rpc_error(id, -32600, "unsupported protocol version", 400);
  }
  if (!id.exists()) return Response{202, {}};
  if (call.is_stateless) {
    if (auto refusal = check_stateless(call, message)) return refusal;
    if (method == "server/discover") return discover(call);
  } else {
    if (method == "initialize") return initialize(call);
    if (method == "ping") return call.result([](JsonWriter&) {});
  }
  const std::string chat = chat_of(message, world.settings);
  const std::string space =
      chat.empty() ? std::string(kOwnerSpace) : space_of_chat(chat, world.settings);
  const Origin origin{space, "mcp", chat.empty() ? "web" : std::string_view(chat)};
  if (method == "tools/list") return list_tools(call, world.tools, origin);
  if (method != "tools/call") return call.error(-32601, "unknown method");
  if (!world.tools.has(parameters["name"].text())) return call.error(-32602, "unknown tool");
  if (caller == Caller::ServerTask) return std::nullopt;
  return call_tool(call, world.tools, origin);
}

}  // namespace

void add_mcp_route(Router& router, World& world) {
  router.raw("POST", "/mcp", [&](const HttpMessage& message, Caller caller) {
    return handle(world, message, caller);
  });
}

}  // namespace nimbus
