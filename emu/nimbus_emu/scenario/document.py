"""A whole scenario, and how one is loaded."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import Field, ValidationError

from nimbus_emu.errors import BadInput, Location
from nimbus_emu.scenario.steps import Expect, Step
from nimbus_emu.scenario.values import SECOND, Node, Size, Start, Text, parse_date
from nimbus_emu.scenario.yaml_source import Source
from nimbus_emu.targets.base import Capability

DEFAULT_START = parse_date("2026-03-02T09:00:00Z")
_LONGEST_REAL_WAIT = 120 * SECOND

HeapSize = Annotated[Size, Field(le=8_388_608)]
NodeT = TypeVar("NodeT", bound=Node)


class FirmwareOptions(Node):
    tls_memory: Literal["psram", "internal"] = "psram"
    console_turn: Literal["turn_task", "main_loop"] = "turn_task"
    turn_floor: HeapSize = 52_000
    recall_floor: HeapSize = 52_000
    make_parent_dirs: bool = True
    atomic_saves: bool = True


class Device(Node):
    sd: bool = True
    free_heap: Annotated[Size, Field(le=160_000)] | None = None
    """Forces the free internal heap at rest."""
    largest_block: Annotated[Size, Field(ge=256, le=160_000)] | None = None
    """Fragments the internal heap into blocks no larger than this."""
    clock: Start = DEFAULT_START
    """The date at boot, or `unset`."""
    allow: list[Text] = []
    """Senders besides the owner who are on the Telegram allow-list."""
    state: Text | None = None
    """A state folder or a flash dump to start from, relative to this file. It is not changed."""
    options: FirmwareOptions = Field(default_factory=FirmwareOptions)


class Limits(Node):
    heap_floor: Size | None = None
    """The free internal heap never falls below this."""


class Boot(Node):
    expect: Expect = Field(default_factory=Expect)


class Scenario(Node):
    name: Text | None = None
    """The file's name, unless given."""
    requires: list[Capability] = []
    """Capabilities beyond those that the steps imply."""
    device: Device = Field(default_factory=Device)
    limits: Limits = Field(default_factory=Limits)
    boot: Boot = Field(default_factory=Boot)
    steps: list[Step]

    def needs(self) -> set[Capability]:
        needs = {*self.requires, *_needs_of(self.steps)}
        device = self.device
        if not device.sd or device.model_fields_set - {"sd", "clock", "allow"}:
            needs.add(Capability.FLASH)
        return needs


def _needs_of(steps: list[Step]) -> Iterator[Capability]:
    for step in steps:
        yield from _needs_of(step.children)
        turn = step.turn
        if turn or step.mcp or step.fault:
            yield Capability.SERVICES
        if step.http or step.mcp or (turn and (turn.via == "web" or turn.expect.has("turn"))):
            yield Capability.HTTP
        if step.reboot in ("power", "flash"):
            yield Capability.POWER if step.reboot == "power" else Capability.FLASH
        if (step.wait or 0) > _LONGEST_REAL_WAIT:
            yield Capability.VIRTUAL_TIME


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


def load(source: Source) -> Loaded:
    if source.data is None:
        source.refuse(1, "the file is empty; a scenario needs `steps`")
    try:
        return Loaded(validate(Scenario, source.data), source)
    except Invalid as error:
        source.refuse(source.line_of(error.location), str(error))


def json_schema() -> dict[str, Any]:
    schema = Scenario.model_json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
