"""The tool registry, as data/tools.json describes it."""

from collections.abc import Callable
from typing import NamedTuple

from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import json_asset

_TYPE_CHECKS: dict[str, Callable[[json.Json], bool]] = {
    "string": lambda value: isinstance(value, str),
    "number": lambda value: json.number(value) is not None,
    "integer": lambda value: json.integer(value) is not None,
    "boolean": lambda value: isinstance(value, bool),
    "array": lambda value: isinstance(value, list),
    "object": lambda value: isinstance(value, dict),
}


class ToolCall(NamedTuple):
    arguments: json.Json
    space: str
    source: str


class ToolResult(NamedTuple):
    text: str
    error_type: str = ""


Handler = Callable[[ToolCall], ToolResult]


def _check_arguments(schema: json.Object, arguments: json.Json) -> str:
    for name in schema.get("required", ()):
        if json.get(arguments, name) in (None, ""):
            return f"{name} is required"
    for name, rules in schema["properties"].items():
        value = json.get(arguments, name)
        if value is None:
            continue
        if not _TYPE_CHECKS[rules["type"]](value):
            return f"{name} must be of type {rules['type']}"
        if value not in rules.get("enum", [value]):
            return f"{name} is not one of the listed values"
    return ""


class Tools:
    def __init__(self) -> None:
        self._descriptions = {tool["name"]: tool for tool in json_asset("tools.json")}
        self._handlers: dict[str, Handler] = {}

    def add(self, name: str, handler: Handler) -> None:
        self._handlers[name] = handler

    def has(self, name: str) -> bool:
        return name in self._handlers

    def manifest(self) -> list[json.Object]:
        return [self._descriptions[name] for name in self._handlers]

    def call(self, name: str, call: ToolCall) -> ToolResult:
        if not self.has(name):
            return ToolResult("no such tool", "unknown_tool")
        if problem := _check_arguments(self._descriptions[name]["inputSchema"], call.arguments):
            return ToolResult(problem, "invalid_arguments")
        return self._handlers[name](call)
