"""Runs steps on a bench, with the checks that every step gets."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.crash_checks import CrashChecks
from nimbus_emu.bench.cursor import Cursor
from nimbus_emu.bench.limits import LimitChecks
from nimbus_emu.bench.snapshots import Snapshots
from nimbus_emu.bench.unread_checks import UnreadChecks
from nimbus_emu.bench.verb import Check, Verb
from nimbus_emu.bench.warnings import warnings_to
from nimbus_emu.console.triage import Crash
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.document import Limits
from nimbus_emu.language.expect import Expect
from nimbus_emu.language.expectations import is_negative
from nimbus_emu.language.open_node import attribute_of
from nimbus_emu.language.step import Step
from nimbus_emu.language.values import SECOND
from nimbus_emu.targets.base import Capability

# How long after its own end a step waits for a crash that it expects.
_GRACE = 30 * SECOND


class Runner:
    """The step loop. It owns the checks that no scenario has to ask for, and knows no verb."""

    def __init__(
        self,
        bench: Bench,
        limits: Limits,
        snapshots: Snapshots | None = None,
        recording: Sequence[Any] = (),
    ) -> None:
        self.bench, self._monitor = bench, bench.monitor
        self.snapshots, self.played_back = (
            snapshots or Snapshots(),
            bench.firmware.play_back(recording),
        )
        self.crashes, self.cursor = CrashChecks(bench), Cursor(bench)
        self._limits = LimitChecks(bench, limits)
        self._checks = bench.backend.project.parts(Check)
        self._verbs: dict[str, Verb] = {}
        self.warnings: list[str] = []
        # Says where in the file a warning belongs.
        self.name_place: Callable[[Location], str] = lambda at: ""
        self._unread = UnreadChecks()
        self.refused: list[str] = []
        self.on_step_done: Callable[[], None] = lambda: None
        bench.timeline.watch = self._watch

    def boot(self, expect: Expect) -> None:
        with warnings_to(self._warn), self._checked(expect, ("boot",)):
            self.bench.power_on()
            if not self.bench.wait_until_ready() and not expect.crash:
                raise CheckFailed(
                    f"the firmware never printed its ready line, {self.bench.dialect.ready}"
                )
        self.bench.firmware.check_first_boot()
        self._limits.check()

    def step(self, step: Step, at: Location = (), is_nested: bool = False) -> Any:
        """A nested step runs beside another, which answers for the device's state."""
        bench = self.bench
        is_nested = is_nested or bench.timeline.is_in_side_task
        if step.verb not in self._verbs:
            self._verbs[step.verb] = step.kind(bench, self)
        if bench.transcript and not step.rounds:
            bench.transcript.note_step(bench.timeline.now_us, at)
        verb = self._verbs[step.verb]
        is_unchecked = verb.IS_UNCHECKED and not step.expect.model_fields_set
        if verb.IS_IDLE and not is_nested:
            self._limits.before_idling()
        with warnings_to(self._warn):
            if is_unchecked:
                result = self._unchecked_step(verb, step, at)
            else:
                result = self._checked_step(verb, step, at, is_nested)
        if verb.IS_IDLE and verb.IS_UNCHECKED and not is_nested:
            self._limits.after_idling()
        if not is_nested and not step.rounds:
            self.on_step_done()
        return result

    def probe(self, step: Step, at: Location) -> Any:
        result = self.step(step, at, is_nested=True)
        return self._verbs[step.verb].reading(result)

    @contextmanager
    def tolerating_crashes(self) -> Iterator[None]:
        """The caller judges those that happen meanwhile."""
        try:
            with self.crashes.awaited():
                yield
        finally:
            self.crashes.take_new()

    def finish(self, requires: Sequence[str] = ()) -> None:
        """A device that the last step left hanging has not passed."""
        if self._monitor.boot.is_ready and not self._monitor.is_panicking:
            with self._checked(Expect(), ("steps",)):
                self.bench.firmware.check_alive()
                self._limits.check_at_the_end()
        self.finish_steps()
        self.warnings += self.bench.firmware.finish({*self._verbs})
        self._limits.finish()
        if Capability.EXACT_HEAP not in requires and (doubt := self._limits.doubt()):
            self._warn(doubt, ("limits", "heap_floor"))

    def finish_steps(self) -> None:
        """Makes the checks that only the end can decide, such as of a fault that nothing met."""
        with warnings_to(self._warn):
            for verb in self._verbs.values():
                verb.finish()
        self._unread.finish()
        self.warnings += self.bench.unused_answers()

    def _warn(self, message: str, at: Location) -> None:
        if (placed := self.name_place(at) + message) not in self.warnings:
            self.warnings.append(placed)

    def _checked_step(self, verb: Verb, step: Step, at: Location, is_nested: bool) -> Any:
        works_while_down = verb.WORKS_WHILE_DOWN or verb.IS_UNCHECKED
        if not is_nested and not self._monitor.boot.is_ready and not works_while_down:
            raise CheckFailed("the device is not running, so this step cannot start", at)
        inside = (*at, verb.NAME)
        result, was_busy = None, self.bench.firmware.is_at_work()
        try:
            with ExitStack() as checks:
                for expect, place in zip(step.expectations, (at, inside), strict=False):
                    checks.enter_context(self._checked(expect, place))
                result = verb.run(self._unread.watching(step.body, inside), inside)
                if not is_nested and not (verb.OUTLASTS_ITS_EFFECTS and step.body):
                    self._wait_for_what_must_not_come(step, was_busy, at)
        except CheckFailed as failure:
            # A step inside this one has a result of another kind.
            if result is not None or failure.result_at != inside:
                failure.result, failure.result_at = result, inside
            raise
        if not is_nested and not verb.IS_UNCHECKED:
            is_turn = verb.IS_A_TURN if self.bench.firmware.HAS_TURNS else not step.rounds
            self._limits.check(after_turn=is_turn, after_idling=verb.IS_IDLE)
        return result

    def _wait_for_what_must_not_come(self, step: Step, was_busy: bool, at: Location) -> None:
        written = (
            getattr(expect, attribute_of(name))
            for expect in step.expectations
            for name in self._checks
            if expect.has(attribute_of(name))
        )
        for expected in written:
            if is_negative(expected):
                return self.bench.wait_until_quiet()
            if not was_busy:
                self.bench.doubt_if_early(expected, at)

    def _unchecked_step(self, verb: Verb, step: Step, at: Location) -> Any:
        """A crash fails nothing by itself: the next step may be waiting for it."""
        with self.crashes.awaited():
            result = verb.run(step.body, (*at, verb.NAME))
        self.warnings += [f"the device crashed: {crash}" for crash in self.crashes.take_new()]
        self._limits.check_what_was_printed()
        return result

    @contextmanager
    def _checked(self, expect: Expect, at: Location) -> Iterator[None]:
        monitor, timeline = self._monitor, self.bench.timeline
        first_crash, boot = len(monitor.crashes), monitor.boot
        checks = {
            name: kind(self.bench)
            for name, kind in self._checks.items()
            if expect.has(attribute_of(name))
        }
        if expect.crash:
            self._limits.has_expected_trouble = True
        tolerates = bool(expect.crash and Crash(expect.crash.kind).is_fatal)
        try:
            with self.crashes.awaited(tolerates):
                yield
                if wanted := expect.crash:
                    timeline.wait(lambda: self.crashes.has_happened(wanted, first_crash), _GRACE)
                if monitor.boot is not boot or not monitor.boot.is_ready or monitor.is_panicking:
                    self.crashes.wait_for_recovery(tolerates)
                timeline.settle()
                if wanted:
                    self.crashes.check(wanted, first_crash, (*at, "expect", "crash"))
                for name, each in checks.items():
                    each.verify(getattr(expect, attribute_of(name)), (*at, "expect"))
                self._check_refusals()
        except CheckFailed as failure:
            failure.location = failure.location or at
            self._blame_refusal(failure)
            raise

    def _watch(self) -> None:
        self.bench.firmware.watch()
        self.crashes.watch()

    def _check_refusals(self) -> None:
        if refusals := self.bench.services.ledger.refusals:
            first = refusals[0]
            self.refused += refusals
            refusals.clear()
            raise CheckFailed(f"a stand-in had to refuse a request: {first}")

    def _blame_refusal(self, failure: CheckFailed) -> None:
        """A refused request usually explains whatever else went wrong."""
        try:
            self._check_refusals()
        except CheckFailed as refusal:
            failure.args = (f"{failure}\n{refusal}",)
