"""Keeps text as typed inside free-form data, where only a JSON Schema tells text from numbers."""

from typing import Any

from nimbus_emu.scenario.values import problem
from nimbus_emu.scenario.yaml_hints import NULL
from nimbus_emu.scenario.yaml_source import as_text
from nimbus_model.sources import firmware_data

Schema = dict[str, Any]

_TEXT = {"type": "string"}
SENT: Schema = {"items": {"properties": {"text": _TEXT, "name": _TEXT}}}
_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def fitted(value: Any, schema: Schema) -> Any:
    """A copy in which scalars have the type that `schema` wants, if they can be read as it."""
    if not schema:
        return value
    for choice in schema.get("anyOf", ()):
        value = fitted(value, choice)
    if isinstance(value, list):
        return [fitted(item, schema.get("items", {})) for item in value]
    if isinstance(value, dict):
        parts = {"equals": schema, **schema.get("properties", {})}
        return {key: fitted(part, parts.get(key, {})) for key, part in value.items()}
    wanted = schema.get("type", ())
    if "boolean" in wanted and isinstance(value, str):
        return _SWITCH_WORDS.get(value.lower(), value)
    return as_text(value) if "string" in wanted else value


def _tool_arguments(tool: str, arguments: Any) -> Any:
    name = tool.replace(".", "_")
    tools = (each for each in firmware_data("tools.json") if each["name"].replace(".", "_") == name)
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
