"""`chat`."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from nimbus_emu.bench.checks import show
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expectations import (
    ExpectedData,
    ExpectedNumber,
    ExpectedText,
    ExpectedTexts,
    is_positive,
)
from nimbus_emu.language.values import Duration, Node, Text, as_list, problem
from nimbus_emu.nimbus.plain_requests import (
    PATIENCE,
    RequestExpect,
    check_all,
    check_used,
    scripted,
)
from nimbus_emu.nimbus.rig import NimbusRig, NimbusVerb
from nimbus_emu.nimbus.services.script import Script
from nimbus_emu.nimbus.services.streams import Pace
from nimbus_emu.targets.base import Capability
from nimbus_emu.wire.http import Request, Response


class ChatExpect(RequestExpect):
    status: ExpectedNumber = 200
    """The HTTP status."""
    reply: ExpectedText = None
    """The whole answer."""
    json_: ExpectedData = Field(default=None, alias="json")
    """The body of an answer that is not streamed."""
    events: ExpectedData = None
    """The data of each server-sent event."""
    error: ExpectedText = None
    """The error that ended the answer. Any error fails the step, unless this or `status` is
    given."""
    providers: ExpectedTexts = None
    """Which provider was asked, call by call."""


class Chat(Node):
    say: Text = Field(min_length=1)
    """The client's message."""
    session: Text = "default"
    """The id of the chat session."""
    model: Text | None = None
    """The model that the client asks for."""
    temperature: float | None = None
    """The temperature that the client asks for."""
    stream: bool = False
    """Asks /chat/stream for server-sent events."""
    llm: Annotated[
        list[Text], BeforeValidator(as_list, json_schema_input_type=str | list[str])
    ] = []
    """The provider's answer. A list gives the pieces that it streams."""
    delay: Duration = 0
    """How long the provider takes to begin."""
    gap: Duration = 50_000
    """The time between the provider's pieces. The default is 50 ms."""
    ends: Literal["done", "refused", "cut_off", "dropped", "stalled"] = "done"
    """How the provider's answer ends."""
    leave_after: Annotated[int, Field(ge=1)] | None = None
    """The client hangs up after this many events."""
    expect: ChatExpect = Field(default_factory=ChatExpect)
    """What must happen."""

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


def _read(response: Response) -> dict[str, Any]:
    is_stream = response.headers.get("content-type") == "text/event-stream"
    events = response.events if is_stream else []
    objects = [each for each in events or [response.data] if isinstance(each, dict)]
    texts = [each[key] for each in objects for key in ("text", "response") if key in each]
    return {
        "status": response.status,
        "reply": "".join(texts) if texts else None,
        "json_": None if is_stream else response.data,
        "events": events,
        "error": objects[-1].get("error") if objects else response.text,
        "is_whole": bool(objects and objects[-1].keys() & {"done", "response"}),
    }


def _is_foreseen(step: Chat, actual: dict[str, Any]) -> bool:
    """Whether the step shows that it counts on getting no whole answer."""
    expect = step.expect
    if is_positive(expect.error) or (expect.has("status") and actual["status"] != 200):
        return True
    has_left = step.leave_after and len(actual["events"]) >= step.leave_after
    return bool(has_left and not actual["error"]) or is_positive(expect.events)


def run_chat(bench: NimbusRig, step: Chat, at: Location) -> Response | None:
    if step.llm:
        bench.firmware.provision()
    script = Script(step.say, ["".join(step.llm)] if step.llm else [], step.delay, is_plain=True)
    script.pace = Pace(step.llm if len(step.llm) > 1 else None, step.gap, step.ends)
    chosen = step.model_dump(include={"model", "temperature"}, exclude_none=True)
    body = json.dumps({"sessionId": step.session, "message": step.say, **chosen}).encode()
    request = Request(
        "POST", "/chat/stream" if step.stream else "/chat", bench.authorisation(), body
    )
    with scripted(bench, script):
        response = bench.request(
            request,
            PATIENCE * len(bench.device.provider),
            lambda so_far: len(so_far.events) >= step.leave_after if step.leave_after else False,
        )
        bench.timeline.settle()
    if not response:
        if step.expect.crash:
            return None
        raise CheckFailed(f"{request.target} got no answer", at)
    actual = _read(response) | {"providers": [each.provider for each in script.questions]}
    is_whole = actual.pop("is_whole")
    if not is_whole and not _is_foreseen(step, actual):
        raise CheckFailed(
            f"no whole answer: HTTP {response.status}, {show(actual['error'])}\n"
            "If that is intended, expect that `error`.",
            at,
        )
    check_all(step.expect, script, actual, at)
    if is_whole:
        check_used(script, at)
    return response


class ChatVerb(NimbusVerb):
    """One exchange with the chat service, whole or as server-sent events."""

    NAME, BODY, NEEDS = "chat", Chat, (*NimbusVerb.NEEDS, Capability.HTTP)

    def run(self, body: Chat, at: Location) -> Response | None:
        return run_chat(self.bench, body, at)

    @classmethod
    def acknowledgement(cls, result: Response | None) -> Any:
        return result and (result.status, result.body)
