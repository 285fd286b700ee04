"""Tries the points of one scenario in order, and holds each to what the device acknowledged."""

from collections.abc import Iterator
from typing import NamedTuple

from nimbus_emu.errors import BadInput, CheckFailed
from nimbus_emu.hunt.attempt import Attempt, Observation
from nimbus_emu.hunt.point import Point
from nimbus_emu.hunt.subject import Subject
from nimbus_emu.language.step import Step, all_steps

NO_FAULT = "with no fault"
# A turn that failed leaves other texts in memory than one that did not.
_LEAK_TOLERANCE = {"heap": 1024, "psram": 8192}


class Reference(NamedTuple):
    """What the device holds after a step when nothing fails, and what is wrong with even that."""

    seen: Observation
    problems: list[str]


def damage(
    seen: Observation,
    before: Observation,
    after: Observation,
    step: Step | None = None,
    is_alone: bool = True,
) -> Iterator[str]:
    was_acknowledged = bool(seen.answer) and seen.answer == after.answer
    # An acknowledgement covers only its own step, not those that ran during it.
    is_whole = was_acknowledged and is_alone and not (step and step.children)
    holdings = seen.holdings.without_extras(repr(step), before.holdings, after.holdings)
    harm = [*holdings.damage(before.holdings, after.holdings, is_whole)]
    yield from harm or holdings.broken(after.promises if was_acknowledged else ())
    if seen.next_turn not in ("ok", before.next_turn, after.next_turn):
        yield f"the next turn ended as `{seen.next_turn}`"
    for name, tolerance in _LEAK_TOLERANCE.items():
        expected = min(before.free.get(name, 0), after.free.get(name, 0))
        if (missing := expected - seen.free.get(name, 0)) > tolerance:
            yield f"{missing:,} bytes of {name} have leaked"


class Judge:
    def __init__(self, subject: Subject) -> None:
        self.subject, self._play = subject, subject.play()
        self.close = self._play.close
        self._references: dict[int, Reference] = {}
        self._settled: dict[int, Observation] = {}

    def can_reach(self, point: Point) -> bool:
        """It plays forward only."""
        earliest = point.step - (point.step - 1 not in self._references)
        return self._play.next_step <= max(earliest, 0)

    def try_point(self, point: Point) -> Observation:
        if point.step > len(self._play.steps):
            raise BadInput(f"{self.subject.path}: it has no step {point.step}")
        before = self._reference(max(point.step - 1, 0)) if point.number else None
        after = self._reference(point.step)
        if not before or before.problems or after.problems:
            spoilt = after if after.problems or not before else before
            problems = [f"{NO_FAULT}, {problem}" for problem in spoilt.problems]
            return Observation(problems=problems, log=spoilt.seen.log)
        seen = self._observe(point)
        step, settled_after = self._play.step_at(point.step), self._play.settled_after
        if not seen.problems:
            seen.problems = [*damage(seen, before.seen, after.seen, step)]
            if seen.problems and settled_after < point.step - 1:
                # The fault may have hit an earlier step's work, which nothing had acknowledged.
                settled = self._settled_after(settled_after)
                seen.problems = [*damage(seen, settled, after.seen, step, is_alone=False)]
        return seen

    def _settled_after(self, step: int) -> Observation:
        if step not in self._settled:
            with self.subject.play() as play:
                play.play_up_to(step)
                self._settled[step] = play.aside(lambda copy: Attempt(copy, Point(step)).run())
        return self._settled[step]

    def _observe(self, point: Point, restarts: bool = True) -> Observation:
        try:
            self._play.play_up_to(point.step)
        except CheckFailed as failure:
            return Observation(problems=[str(failure)])
        return self._play.aside(lambda copy: Attempt(copy, point).run(restarts))

    def _reference(self, step: int) -> Reference:
        if step not in self._references:
            self._references.pop(step - 2, None)
            stored = self._observe(Point(step))
            self._references[step] = Reference(
                stored, stored.problems or [*self._losses(stored, step)]
            )
        return self._references[step]

    def _losses(self, stored: Observation, step: int) -> Iterator[str]:
        shown = self._observe(Point(step), restarts=False)
        # A device that started without its card shows less than it has.
        shows_all = not any(each.verb == "card" for each in all_steps(self._play.steps))
        lost = [*shown.problems, *stored.holdings.lost_from(shown.holdings, shows_all)]
        yield from lost or stored.holdings.broken(stored.promises)
