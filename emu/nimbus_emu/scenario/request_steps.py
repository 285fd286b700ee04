"""The steps that ask the device something: `http`, `mcp` and `serial`."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from nimbus_emu.scenario.expectations import ExpectedData, ExpectedNumber, ExpectedText, check_text
from nimbus_emu.scenario.step_basics import OWNER, Expect
from nimbus_emu.scenario.values import Duration, Node, Text, problem

_METHODS = ("get", "post", "put", "delete")


class HttpExpect(Expect):
    status: ExpectedNumber = None
    """Any 2xx, unless given."""
    json_: ExpectedData = Field(default=None, alias="json")
    text: ExpectedText = None
    """The body as text."""


class Http(Node):
    get: Text | None = None
    post: Text | None = None
    put: Text | None = None
    delete: Text | None = None
    json_: Any = Field(None, alias="json")
    form: dict[str, Text] | None = None
    body: Text | None = None
    headers: dict[str, Text] = {}
    token: Text | None = None
    """Replaces the device's token; null sends none."""
    expect: HttpExpect = Field(default_factory=HttpExpect)

    @property
    def method(self) -> str:
        return next(name for name in _METHODS if getattr(self, name) is not None)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(getattr(self, name) is not None for name in _METHODS) != 1:
            raise problem(f"give one of {', '.join(_METHODS)}, with the path")
        if not getattr(self, self.method).startswith("/"):
            raise problem("a path starts with /", self.method)
        if sum(map(self.has, ("json_", "form", "body"))) > 1:
            raise problem("give only one of json, form and body")
        for name, value in {**self.headers, "token": self.token or ""}.items():
            if not re.fullmatch(r"[\w-]+", name, re.ASCII) or re.search("[\r\n\0]", value):
                raise problem(f"`{name}` cannot be sent as one header line", "headers", name)
        return self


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


class SerialExpect(Expect):
    equals: Text | None = None
    """The console's answer, without log lines."""
    contains: Any = None
    not_contains: Any = None
    matches: Any = None
    length: Any = None

    def matcher(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names if self.has(name)}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if matcher := self.matcher("contains", "not_contains", "matches", "length"):
            check_text(matcher)
        return self


def _equals_from_text(value: Any) -> Any:
    return value if isinstance(value, dict) else {"equals": value}


class Serial(Node):
    send: Text | None = None
    """A console line. Without it the step only waits for the expected output."""
    timeout: Duration = 30_000_000
    expect: Annotated[
        SerialExpect, BeforeValidator(_equals_from_text, json_schema_input_type=str | SerialExpect)
    ] = Field(default_factory=SerialExpect)
