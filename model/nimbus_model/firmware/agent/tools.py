"""The tool registry, as data/tools.json describes it."""

from collections.abc import Callable
from typing import NamedTuple, Self

from nimbus_model.board.kernel import Kernel
from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.store.history import History
from nimbus_model.firmware.store.history_log import Entry
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import json_asset
from nimbus_model.firmware.util.calendar import Calendar
from nimbus_model.firmware.util.text import cap_utf8

_AUDIT_ARGUMENTS_MAX = 500
_AUDIT_ERROR_MAX = 200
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
    deadline: Deadline


class ToolResult(NamedTuple):
    text: str
    error_type: str = ""

    @classmethod
    def of(cls, value: json.Object) -> Self:
        return cls(json.dump(value).decode())


OWNER_ONLY = ToolResult("only the owner may do that", "forbidden")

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
    def __init__(self, kernel: Kernel, audit: History, calendar: Calendar) -> None:
        self._kernel, self._audit, self._calendar = kernel, audit, calendar
        self._descriptions = {tool["name"]: tool for tool in json_asset("tools.json")}
        self._handlers: dict[str, Handler] = {}

    def add(self, name: str, handler: Handler) -> None:
        self._handlers[name] = handler

    def has(self, name: str) -> bool:
        return name in self._handlers

    def manifest(self, space: str) -> list[json.Object]:
        return [self._descriptions[name] for name in self._handlers if self._may_call(space, name)]

    def call(self, name: str, arguments: json.Json, space: str, source: str) -> ToolResult:
        started = self._kernel.uptime_ms
        result = self._dispatch(name, arguments, space, source)
        text = f"{name} {cap_utf8(json.dump(json.copy(arguments)).decode(), _AUDIT_ARGUMENTS_MAX)}"
        error = f"{result.error_type}: {cap_utf8(result.text, _AUDIT_ERROR_MAX)}"
        tags = f"{source} {space} {error if result.error_type else 'ok'}"
        now, duration_ms = self._calendar.now() or 0, self._kernel.uptime_ms - started
        self._audit.append(Entry("system", "tool", "log", text, now, "", tags, duration_ms))
        return result

    def _may_call(self, space: str, name: str) -> bool:
        return space == OWNER_SPACE or "admin" not in self._descriptions[name]

    def _dispatch(self, name: str, arguments: json.Json, space: str, source: str) -> ToolResult:
        if not self.has(name):
            return ToolResult("no such tool", "unknown_tool")
        if not self._may_call(space, name):
            return OWNER_ONLY
        if problem := _check_arguments(self._descriptions[name]["inputSchema"], arguments):
            return ToolResult(problem, "invalid_arguments")
        deadline = Deadline(self._kernel, self._descriptions[name]["timeout_ms"])
        result = self._handlers[name](ToolCall(arguments, space, source, deadline))
        return (
            ToolResult(result.text, "timeout") if result.error_type and deadline.passed else result
        )
