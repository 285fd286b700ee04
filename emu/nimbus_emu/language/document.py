"""A whole scenario, and how one is loaded."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, TypeVar

from pydantic import (
    BeforeValidator,
    Field,
    ValidationError,
    model_validator,
)

from nimbus_emu.errors import BadInput
from nimbus_emu.language.canned import Hosts, declared_hosts
from nimbus_emu.language.expect import CheckKey, Expect
from nimbus_emu.language.long_source import LongSource
from nimbus_emu.language.long_steps import LongSteps, typical_of
from nimbus_emu.language.open_node import Invalid, schema_with_keys
from nimbus_emu.language.step import Step, VerbKey, all_steps
from nimbus_emu.language.values import Duration, Node, Size, Start, Text, parse_date, problem
from nimbus_emu.language.yaml_source import Source
from nimbus_emu.plugins import Part, current_project
from nimbus_emu.targets.base import Capability, Hardware

DEFAULT_START = parse_date("2026-03-02T09:00:00Z")
_STEPS_RUN_MAX = 10_000_000

NodeT = TypeVar("NodeT", bound=Node)


class BaseDevice(Node):
    sd: bool = True
    """Whether a card is in."""
    psram: bool = True
    """Whether the module has its PSRAM. Without it, everything competes for the internal heap, and
    no TLS session fits."""
    flash: Literal["blank", "corrupt", "full"] | None = None
    """The flash filesystem at the first boot: erased, with both superblocks overwritten, or with
    every free block taken. It applies after `state` and seeded data, and NVS stays provisioned."""
    clock: Start = DEFAULT_START
    """The date at boot, or `unset`. The default is 2026-03-02T09:00:00Z."""
    state: Text | None = None
    """A state folder or a flash dump to start from, relative to this file. It is not changed."""

    def hardware(self, seed: int, beside: Path) -> Hardware:
        start_from = beside.parent / Path(self.state).expanduser() if self.state else None
        return Hardware(self.sd, seed, start_from, has_psram=self.psram, flash=self.flash)

    def needs(self) -> Iterator[str]:
        if not self.sd or self.state or self.flash:
            yield Capability.FLASH
        if not self.psram:
            yield Capability.EXACT_HEAP
        if self.model_fields_set - {"sd", "state"}:
            yield Capability.PROVISIONING


class HeapGrowth(Node):
    internal: Size | None = None
    """The limit for the internal heap."""
    psram: Size | None = None
    """The limit for the PSRAM."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.internal is None and self.psram is None:
            raise problem("give `internal`, `psram` or both")
        return self


def _for_each_heap(value: Any) -> Any:
    return value if isinstance(value, dict | HeapGrowth) else {"internal": value, "psram": value}


class Limits(Node):
    heap_floor: Size | None = None
    """The free internal heap never falls below this, on any boot. The default is 4,096 bytes,
    unless the scenario expects a crash."""
    largest_block: Size | None = None
    """The largest free block of the internal heap never falls below this."""
    stack_headroom: Size | None = None
    """Every task always has this much of its stack left. It needs a C++ target."""
    tls_sessions: Annotated[int, Field(ge=0)] | None = None
    """No more TLS sessions than this are open when a handshake ends."""
    heap_growth: (
        Annotated[
            HeapGrowth, BeforeValidator(_for_each_heap, json_schema_input_type=Size | HeapGrowth)
        ]
        | None
    ) = None
    """The most that each heap may lose between the ends of a boot's first and last turn, or over a
    `wait`. Give one size, or one for each heap."""
    watchdog_gap: Duration | None = None
    """The task watchdog never waits longer than this to be fed. An idle device feeds it every 2
    s."""


class Boot(Node):
    expect: Expect = Field(default_factory=Expect)
    """The checks on the first boot."""


def _runs_of(step: Step) -> int:
    inner = sum(map(_runs_of, step.children))
    return step.rounds * inner if step.rounds else 1 + inner


class BaseScenario(Node):
    name: Text | None = None
    """The name in reports. The default is the file's name."""
    requires: list[Capability] = []
    """Capabilities that the target must have, beyond those that the steps imply."""
    device: BaseDevice = Field(default_factory=BaseDevice)
    matrix: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    """Runs the scenario once for each combination of these values for `device`'s keys, as in
    `{provider: [openai, custom], options.tls_slots: [1, 2]}`. The runs share snapshots, and
    `headroom` measures the first."""
    limits: Limits = Field(default_factory=Limits)
    """Bounds that must hold throughout the run."""
    boot: Boot = Field(default_factory=Boot)
    """What the first boot must show."""
    services: Hosts = {}
    """Hosts of your own, which the firmware dials by name, each with its answers."""
    probes: list[Step] = []
    """Reads whose answers a sweep compares. A run makes them after its last step."""
    skip_sweeps: Text | None = None
    """Why sweeps leave it out, as when it shows a fault on purpose."""
    steps: list[Step]
    """What happens to the device, in order."""
    recording: list[Any] = []
    version: Literal[1] | None = None
    """Ignored. Wokwi's scenario files have it."""
    author: Text | None = None
    """Ignored. Wokwi's scenario files have it."""

    @model_validator(mode="wrap")
    @classmethod
    def _with_its_hosts(cls, data: Any, read: Callable[[Any], Self]) -> Self:
        hosts = data.get("services") if isinstance(data, dict) else None
        token = declared_hosts.set(tuple(map(str, hosts)) if isinstance(hosts, dict) else ())
        try:
            return read(data)
        finally:
            declared_hosts.reset(token)

    @model_validator(mode="after")
    def _check_probes(self) -> Self:
        for index, probe in enumerate(self.probes):
            if not probe.kind.CAN_PROBE:
                raise problem(f"`{probe.kind.NAME}` reads nothing to compare", "probes", index)
        return self

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        for index, total in enumerate(accumulate(map(_runs_of, self.steps))):
            if total > _STEPS_RUN_MAX:
                limit = f"the limit of {_STEPS_RUN_MAX:,} steps"
                raise problem(f"with its repeats, the scenario runs past {limit}", "steps", index)
        return self

    def needs(self) -> Iterator[str]:
        yield from (*self.requires, *self.device.needs())
        for step in all_steps([*typical_of(self.steps), *self.probes]):
            yield from step.kind.needs(step.body)
        if self.services:
            yield Capability.SERVICES
        if self.limits.model_dump(exclude_none=True):
            yield Capability.FIGURES
        if self.limits.tls_sessions is not None:
            yield Capability.NIMBUS
        if self.limits.stack_headroom is not None:
            yield Capability.CPP

    def on_device(self, device: BaseDevice) -> Self:
        return self.model_copy(update={"device": device})


class FirmwareKey(Part):
    """What the language takes from a firmware."""

    KIND = "firmware"
    # Exactly one has a scenario of its own. It is the firmware that runs unless a profile is given,
    # and every scenario is read as its kind, so that other firmware skips what it cannot run.
    SCENARIO: ClassVar[type[BaseScenario] | None] = None


def default_firmware() -> Any:
    return next(each for each in current_project().parts(FirmwareKey).values() if each.SCENARIO)


def validate(kind: type[NodeT], data: Any) -> NodeT:
    try:
        return kind.model_validate(data)
    except ValidationError as errors:
        raise Invalid.of(errors) from None


class Loaded(NamedTuple):
    scenario: BaseScenario
    source: Source


def validate_source(kind: type[NodeT], source: Source) -> NodeT:
    if source.data is None:
        source.refuse(1, "the file is empty")
    try:
        return validate(kind, source.data)
    except Invalid as error:
        source.refuse(source.line_of(error.location), str(error))


def _in_pieces(source: LongSource) -> BaseScenario | None:
    """None for a file that has to be read whole: for its anchors, its `repeat`s or its mistakes."""
    kind, project = default_firmware().SCENARIO, current_project()

    def read() -> Iterator[Step]:
        for piece, _ in source.pieces():
            with project.in_use():
                scenario = validate_source(kind, piece)
            yield from scenario.steps

    steps, seen, typical = LongSteps(read), [], []
    try:
        for piece, _ in source.pieces():
            scenario = validate_source(kind, piece)
            has_later_keys = [*piece.data][-1] != "steps"
            if has_later_keys or piece.warnings or any(step.rounds for step in scenario.steps):
                return None
            steps.verbs.update(step.verb for step in scenario.steps)
            if (traits := ({*scenario.needs()}, scenario.device)) not in seen:
                seen.append(traits)
                typical += piece.data["steps"]
        whole: BaseScenario = validate(kind, {**piece.data, "steps": typical})
    except BadInput:
        return None
    steps.typical = whole.steps
    return whole.model_copy(update={"steps": steps})


def load(source: Source) -> Loaded:
    if isinstance(source, LongSource):
        if long := _in_pieces(source):
            return Loaded(long, source)
        source = source.whole()
    if isinstance(source.data, dict) and source.data.keys() & {"messages", "chats", "result"}:
        source.refuse(1, "this looks like a Telegram export; use `nimbus-emu replay` for it")
    scenario = validate_source(default_firmware().SCENARIO, source)
    source.release()
    return Loaded(scenario, source)


def json_schema() -> dict[str, Any]:
    schema = schema_with_keys(default_firmware().SCENARIO, VerbKey, CheckKey)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
