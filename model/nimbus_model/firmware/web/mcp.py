"""POST /mcp: the tool registry over MCP's streamable HTTP, without sessions or streams."""

from functools import partial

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

_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")


def _result(rpc_id: json.Json, result: json.Object) -> Response:
    return Response.of({"jsonrpc": "2.0", "id": json.copy(rpc_id), "result": result})


def _error(rpc_id: json.Json, code: int, message: str, status: int = 200) -> Response:
    error = {"code": code, "message": message}
    return Response.of({"jsonrpc": "2.0", "id": json.copy(rpc_id), "error": error}, status)


def _initialize(offered: str) -> json.Object:
    return {
        "protocolVersion": offered if offered in _VERSIONS else _VERSIONS[-1],
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "nimbus", "version": FIRMWARE_VERSION},
    }


def _tool_result(result: ToolResult) -> json.Object:
    output, error = ("", result.text) if result.error_type else (result.text, "")
    uniform = {"success": not result.error_type, "output": output, "error": error}
    return {
        "content": [{"type": "text", "text": result.text}],
        "isError": bool(result.error_type),
        "structuredContent": {**uniform, "error_type": result.error_type},
    }


def _dispatch(
    tools: Tools, request: json.Object, origin: Origin, caller: Caller
) -> Response | None:
    rpc_id, parameters = request["id"], request.get("params")
    match request["method"]:
        case "initialize":
            return _result(rpc_id, _initialize(json.text(parameters, "protocolVersion")))
        case "ping":
            return _result(rpc_id, {})
        case "tools/list" if json.get(parameters, "cursor") is not None:
            return _error(rpc_id, -32602, "unknown cursor")
        case "tools/list":
            shown = ("name", "description", "inputSchema")
            listed = [{name: tool[name] for name in shown} for tool in tools.manifest(origin)]
            return _result(rpc_id, {"tools": listed})
        case "tools/call" if not tools.has(json.text(parameters, "name")):
            return _error(rpc_id, -32602, "unknown tool")
        case "tools/call" if caller is Caller.SERVER_TASK:
            return None
        case "tools/call":
            name, arguments = json.text(parameters, "name"), json.get(parameters, "arguments")
            return _result(rpc_id, _tool_result(tools.call(name, arguments, origin)))
    return _error(rpc_id, -32601, "unknown method")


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
    if message.header("mcp-protocol-version") not in ("", *_VERSIONS):
        return _error(request.get("id"), -32600, "unsupported protocol version", 400)
    chat = message.header("x-nimbus-as-chat")
    chat = world.settings.telegram_owner() if parse_integer(chat) is None else chat
    space = space_of_chat(chat, world.settings) if chat else OWNER_SPACE
    origin = Origin(space, "mcp", chat or "web")
    return _dispatch(world.tools, request, origin, caller) if "id" in request else Response(202)


def add_mcp_route(router: Router, world: World) -> None:
    router.raw("POST", "/mcp", partial(_handle, world))
