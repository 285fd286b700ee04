"""For routes that do their work through a tool."""

from nimbus_model.firmware.agent.tools import ToolResult
from nimbus_model.firmware.web.request import Response

_STATUSES = {"invalid_arguments": 400, "not_found": 404}


def refusal_of(result: ToolResult) -> Response:
    return Response.error(_STATUSES.get(result.error_type, 502), result.text)


def response_of(result: ToolResult) -> Response:
    if result.error_type:
        return refusal_of(result)
    return Response.of({"ok": True, "msg": result.text})
