"""`mcp`."""

from typing import Any, Literal

from pydantic import Field

from nimbus_emu.bench.checks import check, show
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expect import Expect
from nimbus_emu.language.expectations import ExpectedData, ExpectedText, is_positive
from nimbus_emu.language.values import Node, Text
from nimbus_emu.nimbus.holdings import PROMISED_CHARACTERS
from nimbus_emu.nimbus.rig import NimbusRig, NimbusVerb
from nimbus_emu.nimbus.tool_calls import ToolAnswer, post_call, tool_answer
from nimbus_emu.nimbus.tool_names import wire_names
from nimbus_emu.services.telegram.people import OWNER
from nimbus_emu.targets.base import Capability
from nimbus_emu.verbs.http import check_json
from nimbus_emu.wire.http import Response

_STORED_ARGUMENTS = {"memory.write": "content", "memory.update": "content", "artifact.save": "text"}


class McpExpect(Expect):
    text: ExpectedText = None
    """The tool's answer."""
    json_: ExpectedData = Field(default=None, alias="json")
    """The text, read as JSON."""
    error_type: Text | None = None
    """The kind of error with which the tool failed."""
    error: bool | Literal["any"] | None = None
    """Whether the tool failed. It must not, unless this is given or `text` names the error. `any`
    allows both."""


class Mcp(Node):
    tool: Text
    """The tool's name."""
    args: dict[str, Any] = {}
    """Its arguments."""
    sender: Text = Field(default=OWNER, alias="from")
    """Calls with the rights of that Telegram chat."""
    expect: McpExpect = Field(default_factory=McpExpect)
    """What must happen."""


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
    is_named = bool(expect.error_type) or is_positive(expect.text) or expect.error == "any"
    is_unknown = answer.text == "unknown tool" and step.tool not in wire_names()
    if answer.is_error and not is_named and (is_unknown or not expect.has("error")):
        raise CheckFailed(f"{step.tool} failed: {show(answer.text)}", at)
    actual = {"text": answer.text, "error": answer.is_error, "error_type": answer.error_type}
    for name in filter(expect.has, actual):
        if (name, expected := getattr(expect, name)) != ("error", "any"):
            check(name, expected, actual[name], (*at, "expect"))
    if expect.has("json_"):
        check_json(expect.json_, Response(body=answer.text.encode()), (*at, "expect"))
    return answer


class McpVerb(NimbusVerb):
    """Calls a tool through /mcp."""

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
