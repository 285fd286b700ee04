"""`mcp`."""

from typing import Any

from pydantic import Field

from nimbus_emu.bench.checks import check, show
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expect import Expect
from nimbus_emu.language.expectations import ExpectedData, ExpectedText, is_positive
from nimbus_emu.language.values import Node, Text
from nimbus_emu.nimbus.holdings import PROMISED_CHARACTERS
from nimbus_emu.nimbus.rig import NimbusRig, NimbusVerb
from nimbus_emu.nimbus.tool_calls import ToolAnswer, post_call, tool_answer
from nimbus_emu.services.telegram.people import OWNER
from nimbus_emu.targets.base import Capability
from nimbus_emu.wire.http import Response

_STORED_ARGUMENTS = {"memory.write": "content", "memory.update": "content", "artifact.save": "text"}


class McpExpect(Expect):
    text: ExpectedText = None
    json_: ExpectedData = Field(default=None, alias="json")
    """The text, read as JSON."""
    error_type: Text | None = None
    error: bool | None = None
    """Whether the tool failed. False, unless this is given or `text` names the error."""


class Mcp(Node):
    tool: Text
    args: dict[str, Any] = {}
    sender: Text = Field(default=OWNER, alias="from")
    """Calls with the rights of that Telegram chat."""
    expect: McpExpect = Field(default_factory=McpExpect)


def run_mcp(bench: NimbusRig, step: Mcp, at: Location) -> ToolAnswer | None:
    response = post_call(bench, step.tool, step.args, step.sender)
    expect, answer = step.expect, tool_answer(response)
    if not answer:
        if (
            not response
            and expect.crash
            and not {"text", "json_", "error"} & expect.model_fields_set
        ):
            return None
        raise CheckFailed(f"/mcp gave no tool result: {show(response and response.data)}", at)
    if (
        answer.is_error
        and not expect.has("error")
        and not expect.error_type
        and not is_positive(expect.text)
    ):
        raise CheckFailed(f"{step.tool} failed: {show(answer.text)}", at)
    actual: dict[str, Any] = {
        "text": answer.text,
        "error": answer.is_error,
        "error_type": answer.error_type,
        "json_": Response(body=answer.text.encode()).data,
    }
    for name in filter(expect.has, actual):
        check(name.rstrip("_"), getattr(expect, name), actual[name], (*at, "expect"))
    return answer


class McpVerb(NimbusVerb):
    NAME, BODY, NEEDS = "mcp", Mcp, (*NimbusVerb.NEEDS, Capability.HTTP)
    CAN_PROBE = True

    def run(self, body: Mcp, at: Location) -> ToolAnswer | None:
        return run_mcp(self.bench, body, at)

    def reading(self, result: ToolAnswer | None) -> str | None:
        return result.text if result else None

    @classmethod
    def acknowledgement(cls, result: ToolAnswer | None) -> bool:
        return bool(result and not result.is_error)

    @classmethod
    def promises(cls, body: Mcp, result: ToolAnswer) -> list[str]:
        kept = body.args.get(_STORED_ARGUMENTS.get(body.tool, ""))
        return [kept.strip()[:PROMISED_CHARACTERS]] if isinstance(kept, str) else []
