"""The steps for the chat service and the cortex. The docstrings become editors' hints."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from nimbus_emu.scenario.expectations import (
    ExpectedData,
    ExpectedNumber,
    ExpectedText,
    ExpectedTexts,
)
from nimbus_emu.scenario.step_basics import Expect, as_list
from nimbus_emu.scenario.values import Duration, Node, Text, problem


class RequestExpect(Expect):
    prompt: ExpectedText = None
    """The system prompt that the provider received."""
    input: ExpectedText = None
    request: ExpectedData = None
    """The body of the provider request."""
    calls: ExpectedNumber = None


class ChatExpect(RequestExpect):
    status: ExpectedNumber = 200
    reply: ExpectedText = None
    """The whole answer."""
    json_: ExpectedData = Field(default=None, alias="json")
    """The body of an answer that is not streamed."""
    events: ExpectedData = None
    """The data of each server-sent event."""
    error: ExpectedText = None
    """Why there is no whole answer. None may be given, unless this or `status` is."""
    providers: ExpectedTexts = None


class Chat(Node):
    say: Text = Field(min_length=1)
    session: Text = "default"
    model: Text | None = None
    temperature: float | None = None
    stream: bool = False
    """Asks /chat/stream for server-sent events."""
    llm: Annotated[
        list[Text], BeforeValidator(as_list, json_schema_input_type=str | list[str])
    ] = []
    """The provider's answer. A list gives the pieces that it streams."""
    delay: Duration = 0
    """Before the provider begins."""
    gap: Duration = 50_000
    """Between its pieces."""
    ends: Literal["done", "refused", "cut_off", "dropped", "stalled"] = "done"
    """How the provider's answer ends."""
    leave_after: Annotated[int, Field(ge=1)] | None = None
    """The client hangs up after this many events."""
    expect: ChatExpect = Field(default_factory=ChatExpect)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key in (
            "gap",
            "leave_after",
            *(["ends"] if self.ends in ("dropped", "stalled") else []),
        ):
            if self.has(key) and not self.stream:
                raise problem(f"this `{key}` needs `stream: true`", key)
        return self


class BulletinExpect(RequestExpect):
    outcome: Literal["ok", "empty", "provider_failed"] = "ok"


class Bulletin(Node):
    llm: Text | None = None
    """What the provider writes."""
    refresh: bool = False
    """Asks for it now. Otherwise the step waits for the interval."""
    expect: BulletinExpect = Field(default_factory=BulletinExpect)
