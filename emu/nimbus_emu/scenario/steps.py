"""The steps of a scenario. The docstrings become the hints that editors show."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from nimbus_emu.scenario.agent_step import SubAgent
from nimbus_emu.scenario.chat_steps import Bulletin, Chat
from nimbus_emu.scenario.request_steps import Http, Mcp, Serial
from nimbus_emu.scenario.step_basics import OWNER, Expect, as_list, no_expectation
from nimbus_emu.scenario.turn_parts import TELEGRAM_TEXT_MAX, AudioSize, Media, Speech, TurnExpect
from nimbus_emu.scenario.typed_text import scripted_answer, with_fitted_tools
from nimbus_emu.scenario.values import Clock, Duration, Node, Text, parse_text, problem
from nimbus_emu.standins.mishaps import MishapKind
from nimbus_emu.targets.base import Route

_CONSOLE_TEXT_MAX = 507
_VERBS_WITH_CHECKS = ("turn", "synthesis", "agent", "chat", "bulletin", "http", "mcp", "serial")
_WOKWI_PART_STEPS = ("set-control", "expect-pin", "expect-chip-output", "take-screenshot", "touch")

Service = Literal["openai", "anthropic", "mistral", "custom", "telegram"]


class Consultation(Node):
    llm: Annotated[
        list[Annotated[dict[str, Any], AfterValidator(scripted_answer)]],
        BeforeValidator(as_list, json_schema_input_type=dict[str, Any] | list[dict[str, Any]]),
    ] = []
    """The orch_turn that the provider answers. A list scripts several calls."""
    llm_raw: Annotated[
        list[Text], BeforeValidator(as_list, json_schema_input_type=str | list[str])
    ] = []
    """The provider's exact text, unchecked."""
    delay: Duration = 0
    """How long the provider takes."""
    summary: Text | None = None
    """What the provider answers when it is next asked to summarise a conversation."""
    during: list["TimedStep"] = []
    """Steps that run while the turn is in flight."""
    expect: TurnExpect = Field(default_factory=TurnExpect)

    @model_validator(mode="after")
    def _check_answers(self) -> Self:
        if self.llm and self.llm_raw:
            raise problem("give `llm` or `llm_raw`, not both", "llm_raw")
        # A step that checks the results sees a wrong type refused, and may send it on purpose.
        if not self.expect.has("tool_results"):
            self.llm[:] = map(with_fitted_tools, self.llm)
        return self


class Turn(Consultation):
    say: Text = ""
    """The user's message. With `media` it is the caption, and may be left out."""
    via: Literal["telegram", "serial", "web"] = "telegram"
    sender: Text = Field(OWNER, alias="from")
    """A name or a chat id. Only the owner and those in `device.allow` are answered."""
    media: Media | None = None
    """What the Telegram message carries."""
    edited: bool = False
    """Sends it as an edit of the last message that a person posted in the chat."""
    group: Text | None = None
    """Posts it in this group, by name or id. The group is answered if `device.allow` lists it."""
    transcript: Text = ""
    """What is said in a voice note."""
    media_size: AudioSize = 2000
    """Of a voice note."""
    speech: Speech | None = None
    """What the provider's next piece of speech is like."""

    @property
    def words(self) -> str:
        """As the provider should get them."""
        return "\n".join(filter(None, (self.say, self.transcript.strip(" \t\r\n"))))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.has("say") and not self.media:
            raise problem("`say` is missing", "say")
        for key in ("media", "edited", "group"):
            is_microphone = (self.via, key, self.media) == ("web", "media", "voice")
            if self.via != "telegram" and getattr(self, key) and not is_microphone:
                raise problem(f"`{key}` needs `via: telegram`", key)
        if self.transcript and self.media != "voice":
            raise problem("`transcript` needs `media: voice`", "transcript")
        if self.via == "web" and self.media and self.say:
            raise problem("a recording on the web has no caption; use `transcript`", "say")
        if self.group is not None and not self.group.strip("-0 "):
            raise problem("`group` needs a name, or an id other than 0", "group")
        if not self.say.strip() and not self.media:
            raise problem("`say` is empty; put text that starts with # in quotes", "say")
        if self.via != "telegram" and self.sender != OWNER:
            raise problem(
                "`from` needs `via: telegram`: serial and the web are the owner's", "from"
            )
        if self.via == "telegram" and len(self.say) > TELEGRAM_TEXT_MAX:
            raise problem(f"Telegram takes at most {TELEGRAM_TEXT_MAX} characters", "say")
        fits = len(self.say.encode()) <= _CONSOLE_TEXT_MAX and not re.search(
            "[\r\n]", self.say.strip()
        )
        if self.via == "serial" and not fits:
            raise problem(f"the console takes one line of at most {_CONSOLE_TEXT_MAX} bytes", "say")
        return self


class Fault(Node):
    service: Literal[
        "provider", "responses", "messages", "completions", "embeddings", "transcriptions",
        "speech", "sessions", "poll", "getUpdates", "sendMessage", "getFile", "download",
        "sendVoice", "sendAudio", "sendPhoto", "sendDocument",
    ]  # fmt: skip
    """An endpoint. `provider` is the one at which the first provider takes a turn."""
    retry_after: Duration = 0
    """With a `status`: how long the service asks to be left alone."""
    status: int | None = Field(default=None, ge=400, le=599)
    network: MishapKind | None = None
    """What goes wrong on the way."""
    delay: Duration = 0
    """For `embeddings`: how late the answer comes."""
    times: int = Field(1, ge=1)
    """How many of the next requests it affects."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        given = sum(map(bool, (self.status, self.network, self.delay)))
        if given != 1 or (self.delay and self.service != "embeddings"):
            raise problem("give a `status`, a `network` fault, or for embeddings a `delay`")
        return self


class PowerCut(Node):
    at_write: int = Field(ge=1, le=10**9)
    """Counted from here, over flash, NVS and the card. That write is torn."""


class Repeat(Node):
    times: int = Field(ge=1, le=1_000_000)
    steps: list["Step"] = Field(min_length=1)
    """`{n}` in their texts becomes the round's number, from 1."""


def _as_bytes(value: Any) -> bytes:
    if not isinstance(value, list):
        return parse_text(value).encode()
    try:
        return bytes(int(str(item), 0) for item in value)
    except ValueError:
        raise problem("expected text, or a list of numbers from 0 to 255") from None


class Step(Node):
    turn: Turn | None = None
    agent: SubAgent | None = None
    """Scripts a sub-agent that a later step starts."""
    synthesis: Consultation | None = None
    """Waits for the turn that follows the sub-agents' results."""
    telegram: Literal["new_token", "rival"] | None = None
    """The owner moves the device to another bot, or another program polls with its token."""
    chat: Chat | None = None
    """One exchange with the chat service, whole or as server-sent events."""
    bulletin: Bulletin | None = None
    """Waits for the cortex's next memory bulletin."""
    http: Http | None = None
    mcp: Mcp | None = None
    serial: Serial | None = None
    reboot: Literal["power", "soft", "flash"] | None = None
    """`flash` also erases NVS."""
    wait: Duration | None = None
    """Lives through the time."""
    clock: Clock | None = None
    """Jumps the calendar: +31d, -2h, or a date."""
    fault: Fault | None = None
    """Makes a service answer with an error."""
    route: Annotated[dict[Service, Route], Field(min_length=1)] | None = None
    """What connections to a service meet, until it is `up` again."""
    power_cut: PowerCut | None = None
    """Cuts the power in a later step. It returns at once."""
    card: Literal["remove", "insert", "fill", "free"] | None = None
    """Acts on the SD card while the device runs."""
    repeat: Repeat | None = None
    delay: Duration | None = None
    """Wokwi's `wait`."""
    wait_serial: Text | None = Field(default=None, alias="wait-serial")
    """Wokwi's: waits for this text, after what the previous one matched."""
    write_serial: Annotated[
        bytes | None, PlainValidator(_as_bytes), WithJsonSchema({"type": ["string", "array"]})
    ] = Field(default=None, alias="write-serial")
    """Wokwi's: text or a list of bytes, with no line end added."""
    name: Text | None = None
    """For the reader."""
    expect: Expect = Field(default_factory=no_expectation)

    @property
    def verb(self) -> str:
        return next(name for name in VERBS if self.has(name))

    @property
    def children(self) -> list["Step"]:
        consulted = self.turn or self.synthesis
        return [*consulted.during] if consulted else self.repeat.steps if self.repeat else []

    def expects(self, crash_kind: str) -> bool:
        own = self.expect, getattr(getattr(self, self.verb), "expect", self.expect)
        return any(each.crash and each.crash.kind == crash_kind for each in own) or any(
            child.expects(crash_kind) for child in self.children
        )

    @model_validator(mode="before")
    @classmethod
    def _refuse_parts(cls, data: Any) -> Any:
        for key in _WOKWI_PART_STEPS if isinstance(data, dict) else ():
            if key in data:
                raise problem(f"`{key}` needs Wokwi's simulated parts; this board has none", key)
        return data

    @model_validator(mode="before")
    @classmethod
    def _refuse_outdented_checks(cls, data: Any) -> Any:
        match data:
            case {"expect": dict(checks)} if checks.keys() - Expect.model_fields.keys():
                for verb in data.keys() & _VERBS_WITH_CHECKS:
                    advice = f"indent this `expect` to stand inside `{verb}`"
                    only = ", ".join(Expect.model_fields)
                    raise problem(f"{advice}; beside it, it takes only {only}", "expect")
        return data

    @model_validator(mode="after")
    def _check(self) -> Self:
        written = self.model_fields_set
        verbs = [name for name in VERBS if name in written]
        if len(verbs) > 1:
            raise problem(f"`{verbs[0]}` and `{verbs[1]}` are two steps; start each with `- `")
        if not verbs:
            keys = (Step.model_fields[name].alias or name for name in VERBS)
            raise problem(f"a step needs one of {', '.join(keys)}")
        if getattr(self, verbs[0]) is None:
            raise problem(f"`{verbs[0]}` is empty; indent its keys below it", verbs[0])
        return self


VERBS = tuple(name for name in Step.model_fields if name not in ("expect", "name"))


class Event(Node):
    provider_asked: int | None = Field(default=None, ge=1)
    """The provider has received this many of the turn's requests."""
    log: Text | None = Field(default=None, min_length=1)
    """The device has logged this text since the turn began."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.provider_asked is None) == (self.log is None):
            raise problem("give `provider_asked` or `log`")
        return self

    def __str__(self) -> str:
        return f"log: {self.log}" if self.log else f"provider_asked: {self.provider_asked}"


def _event_from_name(value: Any) -> Any:
    if isinstance(value, str) and value != "provider_asked":
        raise problem("expected `provider_asked`, {provider_asked: NUMBER} or {log: TEXT}")
    return {value: 1} if isinstance(value, str) else value


class TimedStep(Step):
    when: Annotated[
        Event | None,
        BeforeValidator(_event_from_name, json_schema_input_type=Literal["provider_asked"] | Event),
    ] = None
    """The event that it waits for. Unlike a time, that is the same moment on every target."""
    at: Duration = 0
    """Counted from that event, or without one from the start of the turn."""

    @model_validator(mode="after")
    def _check_moment(self) -> Self:
        if not self.when and not self.has("at"):
            raise problem("a step in `during` needs `when` or `at`", "at")
        return self


def all_steps(steps: list[Step]) -> Iterator[Step]:
    """With the nested ones."""
    for step in steps:
        yield step
        yield from all_steps(step.children)
