"""Repeats a scenario with one fault at each possible point, and judges what is left."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self, get_args

from nimbus_emu.errors import BadInput, CheckFailed
from nimbus_emu.hunt.attempt import BAD_ROUTES, Observation, Point, attempt, flat_steps
from nimbus_emu.language.document import Loaded, load
from nimbus_emu.language.matrix import variants
from nimbus_emu.language.yaml_source import Source
from nimbus_emu.services.mishaps import MishapKind
from nimbus_emu.targets.base import Backend
from nimbus_model.board.tripwire import WRITE

# Of each task's allocations inside mbedTLS, in each step.
_TLS_SAMPLE = 25
# A turn that failed leaves other texts in memory than one that did not.
_LEAK_TOLERANCE = {"heap": 1024, "psram": 8192}


class Verdict(NamedTuple):
    path: Path
    point: Point
    # Empty when the point was never reached.
    victim: str
    problems: list[str]
    log: str


@dataclass(frozen=True)
class Subject:
    path: Path
    backend: Backend
    seed: int
    # Replaces the scenario's `device.sd`.
    has_card: bool | None = None
    # Of its matrix.
    variant: int = 0

    def _variants(self) -> list[Loaded]:
        with self.backend.project.in_use():
            return variants(load(Source.read(self.path)), self.path.stem)

    def each_variant(self) -> list[Self]:
        return [replace(self, variant=index) for index in range(len(self._variants()))]

    def load(self) -> Loaded:
        scenario, source = self._variants()[self.variant]
        if self.has_card is not None:
            device = scenario.device.model_copy(update={"sd": self.has_card})
            scenario = scenario.model_copy(update={"device": device})
        return Loaded(scenario, source)

    def attempt(self, point: Point) -> Observation:
        return attempt(self.load(), self.backend, self.seed, point, self.has_card is not None)

    def step_count(self) -> int:
        return 1 + sum(1 for _ in flat_steps(self.load().scenario.steps))

    def without_fault(self, step: int) -> Observation:
        if step >= self.step_count():
            raise BadInput(f"{self.path}: it has no step {step}")
        seen = self.attempt(Point(step))
        if seen.problems:
            raise CheckFailed(f"{self.path}: step {step} fails with no fault: {seen.problems[0]}")
        seen.log = ""
        return seen


class Trial(NamedTuple):
    subject: Subject
    point: Point
    before: Observation
    after: Observation

    @classmethod
    def at(cls, subject: Subject, point: Point) -> Self:
        after = subject.without_fault(point.step)
        return cls(subject, point, subject.without_fault(max(point.step - 1, 0)), after)

    def run(self) -> Verdict:
        subject = self.subject
        seen = subject.attempt(self.point)
        problems = seen.problems or list(self._damage(seen))
        return Verdict(subject.path, self.point, seen.victim, problems, seen.log * bool(problems))

    def _damage(self, seen: Observation) -> Iterator[str]:
        before, after = self.before, self.after
        was_acknowledged = bool(seen.answer) and seen.answer == after.answer
        yield from seen.holdings.damage(before.holdings, after.holdings, was_acknowledged)
        if seen.next_turn not in ("ok", before.next_turn, after.next_turn):
            yield f"the next turn ended as `{seen.next_turn}`"
        for name, tolerance in _LEAK_TOLERANCE.items():
            missing = min(before.free.get(name, 0), after.free.get(name, 0)) - seen.free.get(
                name, 0
            )
            if missing > tolerance:
                yield f"{missing:,} bytes of {name} have leaked"


def _points(kind: str, step: int, seen: Observation, chance: random.Random) -> Iterator[Point]:
    if kind == "network":
        counts = {
            f"{endpoint}.{mishap}": count
            for endpoint, count in seen.requests.items()
            for mishap in get_args(MishapKind)
        }
        if seen.requests:
            counts |= {f"{service}.{route}": 1 for service in seen.services for route in BAD_ROUTES}
    else:
        counts = {
            name: count
            for name, count in seen.counts.items()
            if (name == WRITE) == (kind == "power")
        }
    for counter, count in counts.items():
        numbers = list(range(1, count + 1))
        if counter.endswith(".tls") and count > _TLS_SAMPLE:
            numbers = sorted(chance.sample(numbers, _TLS_SAMPLE))
        yield from (Point(step, counter, number) for number in numbers)


def plan(kind: str, steps: range, subject: Subject) -> list[Trial]:
    chance, without_fault = random.Random(subject.seed), cache(subject.without_fault)
    return [
        Trial(subject, point, without_fault(max(step - 1, 0)), without_fault(step))
        for step in range(steps.start, min(steps.stop, subject.step_count()))
        for point in _points(kind, step, without_fault(step), chance)
    ]
