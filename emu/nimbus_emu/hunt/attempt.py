"""Plays a scenario up to one step, makes one thing fail in that step, and looks at the result."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self, cast, get_args

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.holdings import Holdings
from nimbus_emu.bench.runner import Runner
from nimbus_emu.bench.snapshots import Snapshots
from nimbus_emu.errors import BadInput, CheckFailed
from nimbus_emu.language.document import Limits, Loaded
from nimbus_emu.language.step import Step, numbered
from nimbus_emu.services.mishaps import MishapKind
from nimbus_emu.targets.base import Backend, Capability, Route
from nimbus_model.board.tripwire import Tripwire

BAD_ROUTES = tuple(route for route in get_args(Route) if route != "up")
_RESTARTS = {"power": Capability.POWER, "soft": Capability.SOFT_REBOOT}


class Point(NamedTuple):
    """Step 0 is the first boot. `counter` is `write`, a task, or a network fault."""

    step: int
    counter: str = ""
    number: int = 0

    def __str__(self) -> str:
        return f"{self.step}:{self.counter}:{self.number}"

    @classmethod
    def parse(cls, text: str) -> Self:
        match = re.fullmatch(r"([0-9]{1,7}):([\w.:-]{1,300}):([1-9][0-9]{0,8})", text, re.ASCII)
        if not match:
            raise BadInput(f"--at {text}: expected STEP:COUNTER:NUMBER, as a sweep prints it")
        return cls(int(match[1]), match[2], int(match[3]))

    @property
    def mishap(self) -> tuple[str, MishapKind] | None:
        endpoint, _, kind = self.counter.rpartition(".")
        return (endpoint, cast(MishapKind, kind)) if kind in get_args(MishapKind) else None

    @property
    def route(self) -> tuple[str, Route] | None:
        service, _, route = self.counter.rpartition(".")
        is_route = route in BAD_ROUTES
        return (service, cast(Route, route)) if is_route else None


@dataclass
class Observation:
    counts: dict[str, int] = field(default_factory=dict)
    requests: dict[str, int] = field(default_factory=dict)
    services: list[str] = field(default_factory=list)
    victim: str = ""
    # What the step told its user; None when it failed its own checks.
    answer: Any = None
    next_turn: str = ""
    free: dict[str, int] = field(default_factory=dict)
    holdings: Holdings = field(default_factory=Holdings)
    problems: list[str] = field(default_factory=list)
    log: str = ""


def flat_steps(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        if not step.rounds:
            yield step
            continue
        for number in range(1, step.rounds + 1):
            yield from flat_steps(numbered(step.children, number))


class _Attempt:
    def __init__(self, loaded: Loaded, bench: Bench, point: Point, is_altered: bool) -> None:
        self._is_altered, self._able = is_altered, bench.backend.capabilities
        self._scenario, self._bench, self._point = loaded.scenario, bench, point
        self._steps = list(flat_steps(loaded.scenario.steps))
        # A fault may cost heap for a moment, so the scenario's limits do not apply.
        snapshots = Snapshots(Path(loaded.source.name).parent)
        self._runner = Runner(bench, Limits(), snapshots, loaded.scenario.recording)
        self.seen = Observation()

    def run(self) -> None:
        for index in range(self._point.step):
            self._play(index)
        monitor = self._bench.monitor
        first_line, first_crash = len(monitor.lines), len(monitor.crashes)
        with self._runner.tolerating_crashes():
            self._play_with_fault()
        if self._point.number:
            self._judge_crashes(first_crash, monitor.text_since(first_line))
        self._look_afterwards()
        self.seen.problems += [f"a stand-in had to refuse {each}" for each in self._runner.refused]

    def _play(self, index: int) -> Any:
        if index == 0:
            return self._runner.boot(self._scenario.boot.expect)
        step = self._steps[index - 1]
        try:
            return step.kind.acknowledgement(self._runner.step(step))
        except CheckFailed as failure:
            if self._is_altered and "expect" in failure.location:
                return None
            raise

    def _play_with_fault(self) -> None:
        bench, point, seen = self._bench, self._point, self.seen
        mishaps, has_tripwire = bench.services.mishaps, Capability.TRIPWIRE in self._able
        # A target without one can still have its network swept.
        tripwire = bench.target.tripwire if has_tripwire else Tripwire()
        mishaps.requests.clear()
        mishaps.hosts.clear()
        if point.mishap:
            mishaps.plan(*point.mishap, spared=point.number - 1)
        if point.route:
            bench.change_route(*point.route)
        is_counted = point.number and not point.mishap and not point.route
        tripwire.arm(*((point.counter, point.number) if is_counted else ()))
        try:
            seen.answer = self._play(point.step)
        except CheckFailed:
            if not point.number:
                raise
            bench.timeline.cancel_side_tasks()
        seen.counts, seen.requests = tripwire.counts(), dict(mishaps.requests)
        seen.services = [
            name
            for name, each in bench.services.by_name.items()
            if each.HOST in mishaps.hosts and Capability.ROUTES in self._able
        ]
        seen.victim = tripwire.victim
        if point.mishap and point.mishap[0] not in mishaps.unmet:
            seen.victim = point.mishap[1]
        if point.route:
            seen.victim = point.route[1]
        for service in bench.bad_routes.copy():
            bench.change_route(service, "up")
        if not seen.victim:
            tripwire.arm()
        mishaps.clear()
        bench.services.ledger.clear_faults()
        if not bench.wait_until_ready():
            raise CheckFailed("the device did not come back")

    def _judge_crashes(self, first: int, log: str) -> None:
        step = self._steps[self._point.step - 1] if self._point.step else None
        excuse = self._bench.firmware.OUT_OF_MEMORY
        for crash in self._bench.monitor.crashes[first:]:
            is_clean_restart = crash.kind == "abort" and excuse and re.search(excuse, log)
            if crash.is_fatal and not is_clean_restart and not (step and step.expects(crash.kind)):
                self.seen.problems.append(f"unexpected crash: {crash}")

    def _look_afterwards(self) -> None:
        firmware, seen = self._bench.firmware, self.seen
        firmware.wait_until_idle()
        firmware.wait_for_long_work()
        if firmware.HEALTH_STEP:
            seen.next_turn = "failed"
            with suppress(CheckFailed):
                self._runner.step(Step.model_validate(firmware.HEALTH_STEP))
                seen.next_turn = "ok"
        firmware.wait_until_idle()
        seen.free = firmware.read_figures()
        # Only what is stored counts.
        if kind := next((kind for kind, need in _RESTARTS.items() if need in self._able), None):
            self._runner.step(Step.model_validate({"reboot": kind}))
        seen.holdings = firmware.read_stored(self._steps)
        for index, probe in enumerate(self._scenario.probes):
            seen.holdings.items[f"the answer to probe {index + 1}"] = self._read(probe)

    def _read(self, probe: Step) -> Any:
        try:
            return self._runner.probe(probe, ())
        except CheckFailed as failure:
            # Half-way, what it reads may not exist yet. One that never works would compare nothing.
            if self._point == Point(len(self._steps)):
                raise CheckFailed(f"a probe fails after the last step: {failure}") from None
            return str(failure)


def attempt(
    loaded: Loaded, backend: Backend, seed: int, point: Point, is_altered: bool
) -> Observation:
    """A point without a number has no fault, and shows what should happen.

    A scenario that `is_altered` runs on other hardware than its expectations were written for.
    """
    device = loaded.scenario.device
    with backend.project.in_use():
        hardware = device.hardware(seed, Path(loaded.source.name))
    hosts = loaded.scenario.services
    with backend.project.in_use(), Bench(backend, device, hardware, hosts=hosts) as bench:
        trial = _Attempt(loaded, bench, point, is_altered)
        try:
            trial.run()
        except CheckFailed as failure:
            trial.seen.problems.append(str(failure))
        trial.seen.log = bench.monitor.text_since(0)
    return trial.seen
