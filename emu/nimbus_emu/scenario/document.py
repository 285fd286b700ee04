"""A whole scenario, and how one is loaded."""

import re
from itertools import accumulate
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from nimbus_emu.errors import BadInput, Location
from nimbus_emu.scenario.firmware_options import FirmwareOptions
from nimbus_emu.scenario.recording import Exchange
from nimbus_emu.scenario.settings import Settings
from nimbus_emu.scenario.step_basics import Expect, as_list
from nimbus_emu.scenario.steps import Step, all_steps
from nimbus_emu.scenario.values import Duration, Node, Size, Start, Text, parse_date, problem
from nimbus_emu.scenario.yaml_source import Source
from nimbus_emu.targets.base import Capability

DEFAULT_START = parse_date("2026-03-02T09:00:00Z")
_PLAIN_NAME = r"[a-z0-9_-][a-z0-9_.-]{0,%d}(?<!\.)"
_SEEDED_MESSAGES_MAX = 500_000
_STEPS_RUN_MAX = 10_000_000
_CHIP_SEND_BUFFER, _FULL_TLS_RECORD = 4096, 16_384

TurnProvider = Literal["openai", "anthropic", "custom"]
NodeT = TypeVar("NodeT", bound=Node)


class SeededFact(Node):
    content: Text = Field(min_length=1, max_length=1200)
    importance: float = Field(default=0.5, ge=0, le=1)
    permanent: bool = False
    creator: bool = False
    age: Duration = 0


class SeededFile(Node):
    size: Annotated[Size, Field(ge=16, le=8 * 2**20)]


class SeededHistory(Node):
    days: int = Field(ge=1, le=3650)
    messages_per_day: int = Field(default=20, ge=1, le=100_000)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.days * self.messages_per_day > _SEEDED_MESSAGES_MAX:
            raise problem(f"more than the limit of {_SEEDED_MESSAGES_MAX:,} messages")
        return self


_FACT_LIST = TypeAdapter(list[SeededFact], config=ConfigDict(defer_build=True))


def _parse_memories(value: Any) -> int | list[SeededFact]:
    if isinstance(value, list):
        return _FACT_LIST.validate_python(
            [each if isinstance(each, dict) else {"content": each} for each in value]
        )
    if type(value) is not int or not 0 <= value <= 5000:
        raise problem("expected a list of facts, or how many to invent, up to 5000")
    return value


class Device(Node):
    sd: bool = True
    psram: bool = True
    """Whether the module has its PSRAM."""
    flash: Literal["blank", "corrupt", "full"] | None = None
    """The condition of the flash filesystem at the first boot. NVS stays provisioned."""
    free_heap: Annotated[Size, Field(le=160_000)] | None = None
    """Forces the free internal heap at rest."""
    largest_block: Annotated[Size, Field(ge=256, le=160_000)] | None = None
    """Fragments the internal heap into blocks no larger than this."""
    tls_send_buffer: Annotated[Size, Field(ge=512, le=_FULL_TLS_RECORD)] | None = None
    """What each TLS session holds for sending: the chip's 4096 bytes, with two exceptions."""
    clock: Start = DEFAULT_START
    """The date at boot, or `unset`."""
    allow: list[Text] = []
    """Senders besides the owner, and groups, that are on the Telegram allow-list."""
    state: Text | None = None
    """A state folder or a flash dump to start from, relative to this file. It is not changed."""
    memories: Annotated[
        int | list[SeededFact],
        PlainValidator(_parse_memories, json_schema_input_type=int | list[str | SeededFact]),
    ] = 0
    """Facts that it already holds: a list, or how many to invent."""
    history: SeededHistory | None = None
    """The owner's chat over the days before the scenario."""
    embedder: Literal["words", "minilm"] = "words"
    """What answers embedding requests: shared words, or the model all-MiniLM-L6-v2."""
    provider: Annotated[
        list[TurnProvider],
        Field(min_length=1),
        BeforeValidator(as_list, json_schema_input_type=TurnProvider | list[TurnProvider]),
    ] = ["openai"]
    """Who takes the turns. A list gives the order of failover."""
    files: dict[str, Text | SeededFile] = {}
    """What its file store holds, by project/name: a text, or {size}."""
    settings: Settings = {}
    """What the owner has set, by the names of POST /api/orch."""
    options: FirmwareOptions = Field(default_factory=FirmwareOptions)
    _groups: frozenset[str] = frozenset()

    @property
    def groups(self) -> frozenset[str]:
        """The names that the scenario's turns use for a group."""
        return self._groups

    @property
    def unusual_send_buffer(self) -> int | None:
        """None for the chip's own size."""
        options = self.options
        has_sized_slots = self.free_heap and (options.tls_memory, options.tls_slots) == (
            "internal",
            2,
        )
        # Scenarios of these two kinds count on sessions of 38 KB to run out of memory.
        default = _FULL_TLS_RECORD if has_sized_slots or not self.psram else _CHIP_SEND_BUFFER
        size = self.tls_send_buffer or default
        return None if size == _CHIP_SEND_BUFFER else size

    def with_groups(self, groups: frozenset[str]) -> Self:
        self._groups = groups
        return self

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in self.files:
            if not self.sd or not re.fullmatch(f"{_PLAIN_NAME % 23}/{_PLAIN_NAME % 47}", name):
                needs = "a card, and a name like notes/plan.md"
                raise problem(f"a stored file needs {needs}", "files", name)
        if self.state and (self.memories or self.history or self.files):
            raise problem(
                "seeded data would replace what is in `state`; give one or the other", "state"
            )
        if self.flash in ("blank", "corrupt") and not self.sd and (self.memories or self.history):
            raise problem(f"without a card, `{self.flash}` would destroy the seeded data", "flash")
        count = self.memories if isinstance(self.memories, int) else len(self.memories)
        if count > 400 and not self.sd:
            raise problem("without a card the device holds at most 400 facts", "memories")
        return self


class HeapGrowth(Node):
    internal: Size | None = None
    psram: Size | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.internal is None and self.psram is None:
            raise problem("give `internal`, `psram` or both")
        return self


def _for_each_heap(value: Any) -> Any:
    return value if isinstance(value, dict | HeapGrowth) else {"internal": value, "psram": value}


class Limits(Node):
    heap_floor: Size | None = None
    """The free internal heap never falls below this."""
    largest_block: Size | None = None
    """The largest free block of the internal heap never falls below this."""
    stack_headroom: Size | None = None
    """Every task always has this much of its stack left."""
    tls_sessions: Annotated[int, Field(ge=0)] | None = None
    """No more TLS sessions than this are open at once."""
    heap_growth: (
        Annotated[
            HeapGrowth, BeforeValidator(_for_each_heap, json_schema_input_type=Size | HeapGrowth)
        ]
        | None
    ) = None
    """The most that each heap may lose between the first and the last turn of a boot."""
    watchdog_gap: Duration | None = None
    """The task watchdog never waits longer than this to be fed."""


class Boot(Node):
    expect: Expect = Field(default_factory=Expect)


def _runs_of(step: Step) -> int:
    inner = sum(map(_runs_of, step.children))
    return step.repeat.times * inner if step.repeat else 1 + inner


class Scenario(Node):
    name: Text | None = None
    """The file's name, unless given."""
    requires: list[Capability] = []
    """Capabilities beyond those that the steps imply."""
    device: Device = Field(default_factory=Device)
    matrix: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    """Runs it with each combination of these values for `device`'s keys, such as `provider`."""
    limits: Limits = Field(default_factory=Limits)
    boot: Boot = Field(default_factory=Boot)
    steps: list[Step]
    recording: list[Exchange] = []
    """The providers' answers, as `record` wrote them."""
    version: Literal[1] | None = None
    """As in Wokwi's scenario files."""
    author: Text | None = None

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        for index, total in enumerate(accumulate(map(_runs_of, self.steps))):
            if total > _STEPS_RUN_MAX:
                limit = f"the limit of {_STEPS_RUN_MAX:,} steps"
                raise problem(f"with its repeats, the scenario runs past {limit}", "steps", index)
        return self

    @model_validator(mode="after")
    def _tell_groups_from_people(self) -> Self:
        turns = (step.turn for step in all_steps(self.steps) if step.turn)
        self.device.with_groups(frozenset(turn.group for turn in turns if turn.group))
        return self


class Invalid(BadInput):
    def __init__(self, message: str, location: Location) -> None:
        super().__init__(message)
        self.location = location


def validate(kind: type[NodeT], data: Any) -> NodeT:
    try:
        return kind.model_validate(data)
    except ValidationError as errors:
        error = errors.errors()[0]
    location = (*error["loc"], *error.get("ctx", {}).get("below", ()))
    key = next((part for part in reversed(location) if isinstance(part, str)), "")
    if error["type"] == "missing":
        raise Invalid(f"`{key}` is missing", location)
    if error["type"] == "scenario":
        raise Invalid(error["msg"], location)
    raise Invalid(f"`{key}`{error['msg'].removeprefix('Input').replace('List', '', 1)}", location)


class Loaded(NamedTuple):
    scenario: Scenario
    source: Source


def validate_source(kind: type[NodeT], source: Source) -> NodeT:
    if source.data is None:
        source.refuse(1, "the file is empty")
    try:
        return validate(kind, source.data)
    except Invalid as error:
        source.refuse(source.line_of(error.location), str(error))


def load(source: Source) -> Loaded:
    if isinstance(source.data, dict) and source.data.keys() & {"messages", "chats", "result"}:
        source.refuse(1, "this looks like a Telegram export; use `nimbus-emu replay` for it")
    scenario = validate_source(Scenario, source)
    source.release()
    return Loaded(scenario, source)


def json_schema() -> dict[str, Any]:
    schema = Scenario.model_json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
