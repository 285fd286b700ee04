"""The tool registry, as data/tools.json describes it."""

from collections.abc import Callable
from typing import NamedTuple, Self

from nimbus_model.board.kernel import Kernel
from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.health.signals import Signals
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.provider.wire import wire_name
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


class Origin(NamedTuple):
    space: str
    source: str
    chat: str = "web"

    @property
    def is_unattended(self) -> bool:
        return self.source == "synthesis"


class ToolCall(NamedTuple):
    arguments: json.Json
    origin: Origin
    deadline: Deadline


class ToolResult(NamedTuple):
    text: str
    error_type: str = ""

    @classmethod
    def of(cls, value: json.Object) -> Self:
        return cls(json.dump(value).decode())

    @classmethod
    def invalid(cls, why: str) -> Self:
        return cls(why, "invalid_arguments")


OWNER_ONLY = ToolResult("only the owner may do that", "forbidden")

UNATTENDED = ToolResult("not in an unattended turn", "forbidden")
NOT_STORED = ToolResult("it could not be stored", "failed")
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


def _objection(tool: json.Object, origin: Origin) -> ToolResult | None:
    if "admin" in tool and origin.space != OWNER_SPACE:
        return OWNER_ONLY
    return UNATTENDED if "attended" in tool and origin.is_unattended else None


class Tools:
    def __init__(
        self, kernel: Kernel, audit: History, calendar: Calendar, signals: Signals
    ) -> None:
        self._signals = signals
        self._kernel, self._audit, self._calendar = kernel, audit, calendar
        self._descriptions = {tool["name"]: tool for tool in json_asset("tools.json")}
        self._handlers: dict[str, Handler] = {}

    def add(self, name: str, handler: Handler) -> None:
        if name not in self._descriptions:
            raise LookupError(f"{name} is not in data/tools.json")
        self._handlers[name] = handler

    def has(self, name: str) -> bool:
        return name in self._handlers

    def name_behind(self, on_the_wire: str) -> str:
        names = (name for name in self._descriptions if wire_name(name) == on_the_wire)
        return next(names, on_the_wire)

    def manifest(self, origin: Origin) -> list[json.Object]:
        present = (tool for name, tool in self._descriptions.items() if self.has(name))
        return [tool for tool in present if not _objection(tool, origin)]

    def call(self, name: str, arguments: json.Json, origin: Origin) -> ToolResult:
        started = self._kernel.uptime_ms
        result = self._dispatch(name, arguments, origin)
        text = f"{name} {cap_utf8(json.dump(json.copy(arguments)).decode(), _AUDIT_ARGUMENTS_MAX)}"
        error = f"{result.error_type}: {cap_utf8(result.text, _AUDIT_ERROR_MAX)}"
        tags = f"{origin.source} {origin.space} {error if result.error_type else 'ok'}"
        now, duration_ms = self._calendar.now() or 0, self._kernel.uptime_ms - started
        self._audit.append(Entry("system", "tool", "log", text, now, "", tags, duration_ms))
        if result.error_type in ("failed", "timeout"):
            self._signals.emit("tool_failed", name)
        if not result.error_type and name == "memory.write":
            self._signals.emit("memory_saved", origin.space)
        return result

    def _dispatch(self, name: str, arguments: json.Json, origin: Origin) -> ToolResult:
        if not self.has(name):
            return ToolResult("no such tool", "unknown_tool")
        if objection := _objection(self._descriptions[name], origin):
            return objection
        if problem := _check_arguments(self._descriptions[name]["inputSchema"], arguments):
            return ToolResult.invalid(problem)
        deadline = Deadline(self._kernel, self._descriptions[name]["timeout_ms"])
        result = self._handlers[name](ToolCall(arguments, origin, deadline))
        return (
            ToolResult(result.text, "timeout") if result.error_type and deadline.passed else result
        )
