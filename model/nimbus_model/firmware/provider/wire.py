"""What is asked of a model and what it answers, in no provider's format."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from nimbus_model.firmware.net.http_client import Cancellation
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import json_asset, prompt_text
from nimbus_model.firmware.util.text import cap_utf8

TURN_TOOL = "orch_turn"
INCOMPLETE, REFUSED = "incomplete answer", "the model refused"
_LABEL_MAX = 128
_ON_THE_WIRE = str.maketrans({".": "_", "_": "-_", "-": "--"})


@dataclass
class ToolUse:
    id: str
    name: str
    arguments: str
    result: str = ""
    has_failed: bool = False


class Listening(NamedTuple):
    on_text: Callable[[str], None]
    cancellation: Cancellation


@dataclass
class Question:
    wants_turn: bool
    instructions: str
    input: str
    tools: list[json.Object] = field(default_factory=list)
    rounds: list[list[ToolUse]] = field(default_factory=list)
    must_finish: bool = False
    host: str = ""
    model: str = ""
    temperature: float | None = None
    listening: Listening | None = None


@dataclass
class ProviderAnswer:
    problem: str = ""
    is_verdict: bool = False
    content: bytes = b""
    has_content: bool = False
    calls: list[ToolUse] = field(default_factory=list)
    host: str = ""
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    is_lasting: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.has_content and not self.calls

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def fail(self, problem: str) -> None:
        if problem:
            self.problem, self.is_verdict = problem, problem == REFUSED

    def take_text(self, text: str) -> None:
        self.content, self.has_content = text.encode(), True

    def take_call(self, call_id: str, name: str, arguments: str) -> None:
        if name == TURN_TOOL:
            self.take_text(arguments)
        else:
            labels = cap_utf8(call_id, _LABEL_MAX), cap_utf8(name, _LABEL_MAX)
            self.calls.append(ToolUse(*labels, arguments))

    def take_usage(self, response: json.Json, used: str, made: str) -> None:
        taken, given = (json.integer(response, "usage", name) for name in (used, made))
        self.input_tokens = self.input_tokens if taken is None else taken
        self.output_tokens = self.output_tokens if given is None else given


def failed(problem: str) -> ProviderAnswer:
    return ProviderAnswer(problem, is_verdict=problem == REFUSED, is_lasting=problem == REFUSED)


def answer_of(text: str) -> ProviderAnswer:
    return ProviderAnswer(content=text.encode(), has_content=True)


class Wire(NamedTuple):
    path: str
    write: Callable[[Question, bool], json.Object]
    read: Callable[[json.Json], ProviderAnswer]
    read_event: Callable[[json.Json, ProviderAnswer], str]
    has_plain_form: bool
    highest_temperature: float = 2


def wire_name(tool: str) -> str:
    return tool.translate(_ON_THE_WIRE)


def offered_tools(question: Question, schema_key: str) -> Iterator[json.Object]:
    for tool in question.tools:
        name = wire_name(tool["name"])
        yield {"name": name, "description": tool["description"], schema_key: tool["inputSchema"]}
    schema = json_asset("turn_schema.json")
    yield {"name": TURN_TOOL, "description": prompt_text("turn_tool"), schema_key: schema}


def turn_format() -> json.Object:
    return {"name": TURN_TOOL, "strict": True, "schema": json_asset("turn_schema.json")}
