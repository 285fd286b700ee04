"""Makes one thing fail in a step, and looks at what the device is left with."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from nimbus_emu.bench.holdings import Holdings
from nimbus_emu.errors import BadInput, CheckFailed, Finding
from nimbus_emu.hunt.playthrough import Playthrough, flat_steps
from nimbus_emu.hunt.point import BAD_ROUTES, Point
from nimbus_emu.language.document import Loaded
from nimbus_emu.language.step import Step
from nimbus_emu.language.values import SECOND
from nimbus_emu.targets.base import Backend, Capability
from nimbus_model.board.tripwire import Tripwire

__all__ = ["BAD_ROUTES", "Attempt", "Observation", "Point", "attempt", "flat_steps"]

_RESTARTS = {"power": Capability.POWER, "soft": Capability.SOFT_REBOOT}


@dataclass
class Observation:
    counts: dict[str, int] = field(default_factory=dict)
    requests: dict[str, int] = field(default_factory=dict)
    services: list[str] = field(default_factory=list)
    victim: str = ""
    # What the step told its user; None when that was not what the scenario expects.
    answer: Any = None
    # The texts that the device has thereby said that it keeps.
    promises: list[str] = field(default_factory=list)
    next_turn: str = ""
    free: dict[str, int] = field(default_factory=dict)
    holdings: Holdings = field(default_factory=Holdings)
    problems: list[str] = field(default_factory=list)
    log: str = ""


class Attempt:
    """It uses up the playthrough, whose next step is the point's."""

    def __init__(self, play: Playthrough, point: Point) -> None:
        self._play, self._point, self._bench, self._runner = play, point, play.bench, play.runner
        self._able, self._step = play.bench.backend.capabilities, play.step_at(point.step)
        # A network sweep also runs on targets that have no tripwire.
        has_tripwire = Capability.TRIPWIRE in self._able
        self._tripwire = self._bench.target.tripwire if has_tripwire else Tripwire()
        self.seen = Observation()

    def run(self, restarts: bool = True) -> Observation:
        """Unless it `restarts`, the holdings are what the device shows, stored or not."""
        monitor, seen = self._bench.monitor, self.seen
        first_line, first_crash = len(monitor.lines), len(monitor.crashes)
        try:
            with self._runner.tolerating_crashes():
                self._play_with_fault()
                self._wait_for_foreseen_crash()
                self.end_faults()
            if self._point.number:
                self._judge_crashes(first_crash, monitor.text_since(first_line))
            self._let_it_go_on()
            self._tripwire.schedule(0)
            seen.holdings = self.read_holdings(restarts)
            seen.problems += [f"a stand-in had to refuse {each}" for each in self._runner.refused]
        except CheckFailed as failure:
            seen.problems.append(str(failure))
        seen.log = monitor.text_since(0)
        return seen

    def end_faults(self) -> None:
        """The sweep's, and also the scenario's own."""
        bench = self._bench
        for service in bench.bad_routes.copy():
            bench.change_route(service, "up")
        self._tripwire.arm()
        self._tripwire.cancel_cut()
        self._tripwire.link_down_reason = 0
        bench.services.mishaps.clear()
        bench.services.ledger.clear_faults()
        if bench.device.sd and Capability.CARD in self._able:
            bench.target.change_card("insert")
            bench.target.change_card("free")
        if not bench.wait_until_ready():
            raise CheckFailed("the device did not come back")

    def read_holdings(self, restarts: bool) -> Holdings:
        if restarts and (kinds := [kind for kind, need in _RESTARTS.items() if need in self._able]):
            self._runner.step(Step.model_validate({"reboot": kinds[0]}))
        holdings = self._bench.firmware.read_stored(self._play.steps)
        for index, probe in enumerate(self._play.scenario.probes):
            holdings.items[f"the answer to probe {index + 1}"] = self._read(probe)
        return holdings

    def _arm(self) -> None:
        bench, point, tripwire = self._bench, self._point, self._tripwire
        tripwire.schedule(point.number * point.is_schedule)
        if point.storage:
            tripwire.arm(point.storage[0], point.number, stays=point.storage[1])
        elif point.number and not (point.mishap or point.route or point.is_schedule):
            tripwire.arm(point.counter, point.number)
        else:
            tripwire.arm()
        if point.mishap:
            bench.services.mishaps.interject(*point.mishap, point.number)
        if point.route:
            bench.change_route(*point.route)

    def _victim(self) -> str:
        point = self._point
        if point.mishap:
            return point.mishap[1] * (
                self._bench.services.mishaps.requests[point.mishap[0]] >= point.number
            )
        if point.is_schedule:
            return f"schedule {point.number}"
        return point.route[1] if point.route else self._tripwire.victim

    def _play_with_fault(self) -> None:
        bench, seen, step = self._bench, self.seen, self._step
        mishaps = bench.services.mishaps
        mishaps.requests.clear()
        mishaps.hosts.clear()
        self._arm()
        try:
            result = self._play.play_next()
        except CheckFailed as failure:
            # Another order of the tasks is no fault, so the step's own checks must hold.
            if not self._point.number or self._point.is_schedule or isinstance(failure, Finding):
                raise
            bench.timeline.cancel_side_tasks()
            result = failure.result
        except BadInput:
            # The fault has kept the device from starting as the scenario says.
            if not self._point.number:
                raise
            result = None
        finally:
            seen.victim = self._victim()
        if step and result is not None and (answer := step.kind.acknowledgement(result)):
            seen.answer, seen.promises = answer, [*step.kind.promises(step.body, result)]
        seen.counts, seen.requests = self._tripwire.counts(), dict(mishaps.requests)
        by_name = bench.services.by_name if Capability.ROUTES in self._able else {}
        seen.services = [name for name, each in by_name.items() if each.HOST in mishaps.hosts]

    def _following_steps(self) -> list[Step]:
        """A scenario may bring a crash on in one step, wait, and expect it after that."""
        rest = self._play.steps[self._point.step :]
        return rest[: 1 + len([*takewhile(lambda step: step.verb == "wait", rest)])]

    def _wait_for_foreseen_crash(self) -> None:
        following, crashes = self._following_steps(), self._bench.monitor.crashes
        if any(each.crash for step in following for each in step.expectations):
            known = len(crashes)
            self._bench.timeline.wait(lambda: len(crashes) > known, 30 * SECOND)
            self._bench.timeline.settle()

    def _judge_crashes(self, first: int, log: str) -> None:
        excuse = self._bench.firmware.OUT_OF_MEMORY
        gave_up = excuse and re.search(excuse, log)
        # While a storage error lasts, the firmware may abort at every boot.
        lasts = self._point.storage and self._point.storage[1]
        this_and_next = [*filter(None, [self._step]), *self._following_steps()]
        for crash in self._bench.monitor.crashes[first:]:
            is_clean_restart = gave_up and crash.kind in ("abort", "boot_loop" if lasts else "")
            is_expected = any(step.expects(crash.kind) for step in this_and_next)
            if crash.is_fatal and not is_clean_restart and not is_expected:
                self.seen.problems.append(f"unexpected crash: {crash}")

    def _let_it_go_on(self) -> None:
        firmware, seen = self._bench.firmware, self.seen
        firmware.wait_until_idle()
        firmware.wait_for_long_work()
        if firmware.HEALTH_STEP:
            seen.next_turn = self._take_health_step()
            if seen.next_turn != "ok" and firmware.RECOVERY_US:
                self._bench.timeline.sleep(firmware.RECOVERY_US)
                seen.next_turn = self._take_health_step()
        if self._point.storage:
            firmware.touch_stores()
        firmware.wait_until_idle()
        seen.free = firmware.read_figures()

    def _take_health_step(self) -> str:
        refused = self._runner.refused
        earlier = len(refused)
        self._bench.services.is_off_script = True
        try:
            self._runner.step(Step.model_validate(self._bench.firmware.HEALTH_STEP))
        except Finding:
            raise
        except CheckFailed:
            # The scenario's own hosts may refuse the sweep's extra requests, which is no fault.
            del refused[earlier:]
            return "failed"
        finally:
            self._bench.services.is_off_script = False
        return "ok"

    def _read(self, probe: Step) -> Any:
        try:
            return self._runner.probe(probe, ())
        except CheckFailed as failure:
            # Half-way, what it reads may not exist yet. One that never works would compare nothing.
            if self._point == Point(len(self._play.steps)):
                raise CheckFailed(f"a probe fails after the last step: {failure}") from None
            return str(failure)


def attempt(
    loaded: Loaded, backend: Backend, seed: int, point: Point, is_altered: bool
) -> Observation:
    """One point, on a device of its own."""
    with Playthrough(loaded, backend, seed, is_altered) as play, backend.project.in_use():
        try:
            play.play_up_to(point.step)
        except CheckFailed as failure:
            return Observation(problems=[str(failure)], log=play.bench.monitor.text_since(0))
        return Attempt(play, point).run()
