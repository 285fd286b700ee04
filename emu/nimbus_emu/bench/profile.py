"""`--profile`: a firmware that is described by a file."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from nimbus_emu.bench.firmware import Firmware
from nimbus_emu.bench.rig import CONSOLE_TIMEOUT, Rig
from nimbus_emu.console.monitor import Line, Monitor, plain
from nimbus_emu.console.patterns import UserPattern
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.document import validate_source
from nimbus_emu.language.values import Node, OneOf, Text, problem
from nimbus_emu.language.yaml_source import Source
from nimbus_emu.plugins import current_project
from nimbus_emu.targets.base import Capability, Dialect, Hardware

_FIGURES = ("heap", "minheap", "largest", "psram", "wdtgap")
_STACK = "stack_"
_UNECHOED_MAX = 100


def _check_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise problem(f"not a regular expression: {error}") from None
    return pattern


def _check_figures(pattern: str) -> str:
    names = re.compile(pattern).groupindex
    if not names or any(name not in _FIGURES and not name.startswith(_STACK) for name in names):
        known = f"{', '.join(_FIGURES)} or {_STACK}TASK"
        raise problem(f"name each figure as in (?P<heap>[0-9]+), with {known}")
    return pattern


def _firmwares() -> list[str]:
    return [name for name, kind in current_project().parts(Firmware).items() if not kind.SCENARIO]


_Pattern = Annotated[Text, AfterValidator(_check_pattern)]


class _HeapLine(Node):
    line: Annotated[_Pattern, AfterValidator(_check_figures)]
    send: Text | None = None


class _Ping(Node):
    send: Text
    line: _Pattern


class _Profile(Node):
    ready: _Pattern
    http_port: int | None = Field(default=None, ge=1, le=65_535)
    provision: list[Text] = []
    reboot: Text | None = None
    restarting: _Pattern = "^REBOOTING$"
    alive: _Ping | None = None
    heap: _HeapLine | None = None
    tunnel: bool = False
    line_end: Literal["lf", "cr", "crlf"] = "lf"
    echo: bool = False
    firmware: Annotated[str, OneOf(_firmwares)] = "profile"


def read_profile(path: Path) -> Dialect:
    profile = validate_source(_Profile, Source.read(path))
    kind = current_project().parts(Firmware)[profile.firmware]
    has_own_figures = kind.read_figures not in (
        Firmware.read_figures,
        ProfiledFirmware.read_figures,
    )
    able = {Capability.POWER, Capability.WRITES, Capability.SERVICES, Capability.ROUTES}
    able |= {Capability.HTTP} if profile.http_port else set()
    able |= {Capability.SOFT_REBOOT} if profile.reboot else set()
    able |= {Capability.FIGURES, Capability.CPP} if profile.heap or has_own_figures else set()
    return Dialect(
        profile.firmware,
        profile.ready,
        profile.http_port,
        tuple(profile.provision),
        profile.reboot,
        frozenset(able),
        has_tunnel=profile.tunnel,
        details=profile,
        line_end={"lf": "\n", "cr": "\r", "crlf": "\r\n"}[profile.line_end],
    )


class _ProfiledMonitor(Monitor):
    def __init__(self, profile: _Profile) -> None:
        super().__init__(profile.ready, profile.restarting)
        self._heap_line = UserPattern(profile.heap.line) if profile.heap else None
        # The last that each figure was printed as.
        self.figures: dict[str, int] = {}
        self._always_echoes = profile.echo
        self._unechoed: list[str] = []
        self._echoes: set[int] = set()

    def note_sent(self, line: str) -> None:
        # A line that is typed behind a prompt and comes back there is an echo on any console.
        prompt = "" if self._always_echoes else plain(self.unfinished_line)
        if line.strip() and (self._always_echoes or prompt):
            self._unechoed = [*self._unechoed[-_UNECHOED_MAX:], f"{prompt}{line}".strip()]

    def said_since(self, index: int) -> list[Line]:
        places = range(index, len(self.lines))
        return [self.lines[place] for place in places if place not in self._echoes]

    def figures_in(self, text: str) -> dict[str, int]:
        match = self._heap_line.search(text) if self._heap_line else None
        found = match.groupdict("") if match else {}
        return {
            name.replace(_STACK, "stack.", 1): int(value)
            for name, value in found.items()
            if re.fullmatch("[0-9]{1,12}", value)
        }

    def _compile(self, pattern: str) -> UserPattern:
        return UserPattern(pattern)

    def _interpret(self, text: str) -> None:
        if echoed := [each for each in self._unechoed if text.strip().endswith(each)]:
            self._unechoed.remove(echoed[0])
            self._echoes.add(len(self.lines) - 1)
            return
        figures = self.figures_in(text)
        for name in figures.keys() & {"heap", "minheap"}:
            self._note_lowest_heap(figures[name])
        if "largest" in figures:
            figures["minlargest"] = min(figures["largest"], self.figures.get("minlargest", 2**63))
        self.figures |= figures
        super()._interpret(text)


class ProfiledFirmware(Firmware):
    NAME = "profile"

    def __init__(self, rig: Rig, hardware: Hardware) -> None:
        super().__init__(rig, hardware)
        self._profile: _Profile = rig.dialect.details
        self._unsent = list(rig.dialect.provision)

    @classmethod
    def new_monitor(cls, dialect: Dialect) -> Monitor:
        return _ProfiledMonitor(dialect.details)

    def on_ready(self) -> None:
        while self._unsent:
            authority = "".join(self.rig.target.authority_pem().splitlines()[1:-1])
            self.rig.send_line(self._unsent.pop(0).replace("{authority}", authority))

    def check_alive(self) -> None:
        if alive := self._profile.alive:
            self._ask(alive.send, alive.line)

    def glance_at_figures(self) -> dict[str, int]:
        with suppress(CheckFailed):
            return self.read_figures()
        return {}

    def read_figures(self) -> dict[str, int]:
        if (heap := self._profile.heap) and heap.send:
            self._ask(heap.send, heap.line)
        return dict(getattr(self.rig.monitor, "figures", {}))

    def _ask(self, send: str, pattern: str) -> None:
        monitor, start = self.rig.monitor, len(self.rig.monitor.lines)

        def is_answered() -> bool:
            return any(UserPattern(pattern).search(line.text) for line in monitor.said_since(start))

        self.rig.send_line(send)
        if not self.rig.timeline.wait(is_answered, CONSOLE_TIMEOUT):
            raise CheckFailed(f"the profile's `{send.strip()}` got no answer like {pattern}")
