"""For routes that do their work through a tool."""

from nimbus_model.firmware.agent.tools import ToolResult
from nimbus_model.firmware.web.request import Response


def refusal_of(result: ToolResult) -> Response:
    return Response.error(400 if result.error_type == "invalid_arguments" else 502, result.text)
