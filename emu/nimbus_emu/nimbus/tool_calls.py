"""Calls one of the device's tools over MCP."""

import json
from typing import Any, NamedTuple

from nimbus_emu.nimbus.rig import NimbusRig
from nimbus_emu.services.telegram.messages import Party
from nimbus_emu.services.telegram.people import OWNER, chat_id_of
from nimbus_emu.verbs.http import JSON_TYPE
from nimbus_emu.wire.http import Request, Response


class ToolAnswer(NamedTuple):
    text: str
    is_error: bool
    error_type: str = ""


def tool_answer(response: Response | None) -> ToolAnswer | None:
    match response and response.data:
        case {"result": {"structuredContent": {"error": str(text), "error_type": str(kind)}}} if (
            kind
        ):
            return ToolAnswer(text, True, kind)
        case {"result": {"content": [{"text": str(text)}], "isError": bool(is_error)}}:
            return ToolAnswer(text, is_error)
        case {"error": {"message": str(text)}} | {"error": str(text)}:
            return ToolAnswer(text, is_error=True)
    return None


def post_call(bench: NimbusRig, tool: str, arguments: Any, sender: str = OWNER) -> Response | None:
    bench.firmware.provision()
    call = {"name": tool, "arguments": arguments}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    acting = {} if sender == OWNER else {"x-nimbus-as-chat": str(chat_id_of(sender))}
    bench.services.telegram.join(Party(chat_id_of(sender), sender))
    return bench.request(
        Request("POST", "/mcp", bench.authorisation() | JSON_TYPE | acting, body.encode())
    )
