"""POST /mcp: the tool registry over MCP's streamable HTTP, without sessions or streams."""

from functools import partial
from typing import NamedTuple

from nimbus_model.firmware.agent.memory import OWNER_SPACE, space_of_chat
from nimbus_model.firmware.agent.tools import Origin, ToolResult, Tools
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.net.http_reader import HttpMessage
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.config import FIRMWARE_VERSION
from nimbus_model.firmware.util.text import parse_integer
from nimbus_model.firmware.web.http_server import Caller
from nimbus_model.firmware.web.request import Response
from nimbus_model.firmware.web.router import Router

_HANDSHAKE_VERSIONS = ("2024-11-05", "2025-06-18", "2025-11-25")
_STATELESS_VERSION = "2026-07-28"
_VERSIONS = [_STATELESS_VERSION, *_HANDSHAKE_VERSIONS]
_META = "io.modelcontextprotocol/"
_SERVER_INFO = {"name": "nimbus", "version": FIRMWARE_VERSION}
_NO_CACHING = {"ttlMs": 0, "cacheScope": "private"}


def _error(rpc_id: json.Json, code: int, message: str, status: int, **more: json.Json) -> Response:
    error = {"code": code, "message": message, **more}
    return Response.of({"jsonrpc": "2.0", "id": json.copy(rpc_id), "error": error}, status)


class _Call(NamedTuple):
    id: json.Json
    parameters: json.Json
    method: str
    is_stateless: bool

    def result(self, members: json.Object) -> Response:
        result = members | ({"resultType": "complete"} if self.is_stateless else {})
        return Response.of({"jsonrpc": "2.0", "id": json.copy(self.id), "result": result})

    def error(self, code: int, message: str, **more: json.Json) -> Response:
        status = 200 if not self.is_stateless else 404 if code == -32601 else 400
        return _error(self.id, code, message, status, **more)


def _initialize(offered: str) -> json.Object:
    return {
        "protocolVersion": offered if offered in _HANDSHAKE_VERSIONS else _HANDSHAKE_VERSIONS[-1],
        "capabilities": {"tools": {}},
        "serverInfo": _SERVER_INFO,
    }


def _tool_result(result: ToolResult) -> json.Object:
    output, error = ("", result.text) if result.error_type else (result.text, "")
    uniform = {"success": not result.error_type, "output": output, "error": error}
    return {
        "content": [{"type": "text", "text": result.text}],
        "isError": bool(result.error_type),
        "structuredContent": {**uniform, "error_type": result.error_type},
    }


def _check_stateless(call: _Call, message: HttpMessage) -> Response | None:
    version, capabilities = (
        json.get(call.parameters, "_meta", _META + name)
        for name in ("protocolVersion", "clientCapabilities")
    )
    if not isinstance(version, str) or not isinstance(capabilities, dict):
        return call.error(-32602, "_meta needs protocolVersion and clientCapabilities")
    headers = {"mcp-protocol-version": version, "mcp-method": call.method}
    if call.method == "tools/call":
        headers["mcp-name"] = json.text(call.parameters, "name")
    if any(message.header(name) != value for name, value in headers.items()):
        return call.error(-32020, "the headers do not match the body")
    if version == _STATELESS_VERSION:
        return None
    data = {"requested": version, "supported": _VERSIONS}
    return call.error(-32022, "unsupported protocol version", data=data)


def _dispatch(tools: Tools, call: _Call, origin: Origin, caller: Caller) -> Response | None:
    parameters = call.parameters
    match call.method:
        case "server/discover" if call.is_stateless:
            offer = {"supportedVersions": _VERSIONS, "capabilities": {"tools": {}}}
            return call.result(
                {**offer, "_meta": {f"{_META}serverInfo": _SERVER_INFO}, **_NO_CACHING}
            )
        case "initialize" if not call.is_stateless:
            return call.result(_initialize(json.text(parameters, "protocolVersion")))
        case "ping" if not call.is_stateless:
            return call.result({})
        case "tools/list" if json.get(parameters, "cursor") is not None:
            return call.error(-32602, "unknown cursor")
        case "tools/list":
            shown = ("name", "description", "inputSchema")
            listed = [{name: tool[name] for name in shown} for tool in tools.manifest(origin)]
            return call.result({"tools": listed, **(_NO_CACHING if call.is_stateless else {})})
        case "tools/call" if not tools.has(json.text(parameters, "name")):
            return call.error(-32602, "unknown tool")
        case "tools/call" if caller is Caller.SERVER_TASK:
            return None
        case "tools/call":
            name, arguments = json.text(parameters, "name"), json.get(parameters, "arguments")
            return call.result(_tool_result(tools.call(name, arguments, origin)))
    return call.error(-32601, "unknown method")


def _is_valid(request: json.Json) -> bool:
    if json.text(request, "jsonrpc") != "2.0" or not json.text(request, "method"):
        return False
    rpc_id = request.get("id", "")
    return isinstance(rpc_id, str) or json.integer(rpc_id) is not None


def _handle(world: World, message: HttpMessage, caller: Caller) -> Response | None:
    if not world.settings.is_on("mcpOn"):
        return Response.error(403, "MCP is off: set mcpOn")
    if message.header("origin") not in ("", f"http://{message.header('host')}"):
        return Response.error(403, "foreign origin")
    request = json.parse(message.body)
    if request is json.MALFORMED:
        return _error(None, -32700, "parse error", 400)
    if not _is_valid(request):
        return _error(None, -32600, "invalid request", 400)
    version, parameters = message.header("mcp-protocol-version"), request.get("params")
    names_version = json.get(parameters, "_meta", f"{_META}protocolVersion") is not None
    is_stateless = version == _STATELESS_VERSION or names_version
    call = _Call(request.get("id"), parameters, request["method"], is_stateless)
    if not is_stateless and version not in ("", *_HANDSHAKE_VERSIONS):
        return _error(call.id, -32600, "unsupported protocol version", 400)
    if "id" not in request:
        return Response(202)
    if is_stateless and (refusal := _check_stateless(call, message)):
        return refusal
    chat = message.header("x-nimbus-as-chat")
    chat = world.settings.telegram_owner() if parse_integer(chat) is None else chat
    space = space_of_chat(chat, world.settings) if chat else OWNER_SPACE
    origin = Origin(space, "mcp", chat or "web")
    return _dispatch(world.tools, call, origin, caller)


def add_mcp_route(router: Router, world: World) -> None:
    router.raw("POST", "/mcp", partial(_handle, world))
