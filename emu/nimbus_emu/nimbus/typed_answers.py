"""Keeps text as typed in scripted answers, by the schemas of the firmware's own tools."""

from typing import Any

from nimbus_emu.language.typed_text import fitted
from nimbus_emu.language.values import problem
from nimbus_emu.language.yaml_hints import NULL
from nimbus_emu.plugins import current_project

_TEXT = {"type": "string"}


def _tool_arguments(tool: str, arguments: Any) -> Any:
    name = tool.replace(".", "_")
    tools = (
        each
        for each in current_project().data("tools.json")
        if each["name"].replace(".", "_") == name
    )
    return fitted(arguments, next((each["inputSchema"] for each in tools), {}))


def _tool_calls(calls: Any) -> Any:
    match calls:
        case list():
            return [_tool_calls(call) for call in calls]
        case {"name": str(name), "args": arguments}:
            return {**calls, "args": _tool_arguments(name, arguments)}
    return calls


def scripted_answer(answer: dict[str, Any]) -> dict[str, Any]:
    """The turn's own fields wait for the schema that the device sends."""
    for key in ("reply", "refusal"):
        if answer.get(key, "") is None:
            raise problem(NULL, key)
    return dict(fitted(answer, {"properties": {"refusal": _TEXT, "cut_off": {"type": "boolean"}}}))


def with_fitted_tools(answer: dict[str, Any]) -> dict[str, Any]:
    return {**answer, "tools": _tool_calls(answer["tools"])} if "tools" in answer else answer
