"""Chooses the points of a sweep, and tries them."""

import multiprocessing.util
from collections.abc import Generator, Hashable, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

from nimbus_emu.bench.bench import firmware_of
from nimbus_emu.bench.workers import in_parallel
from nimbus_emu.console.sites import Sites
from nimbus_emu.hunt.attempt import Observation
from nimbus_emu.hunt.judge import Judge, damage
from nimbus_emu.hunt.point import Point
from nimbus_emu.hunt.subject import Subject
from nimbus_emu.hunt.survey import Place, Survey, first_and_last, survey

_BATCH = 16
# Planning so many points leaves this process large, and a large process is slow to fork.
_MANY = 500


class Verdict(NamedTuple):
    path: Path
    point: Point
    # Empty when the point was never reached.
    victim: str
    problems: list[str]
    log: str


class _Judges:
    """This process's judge. The next point is mostly of the same scenario, and no earlier."""

    def __init__(self) -> None:
        self._judge: Judge | None = None
        self._key: Hashable = None

    def at(self, subject: Subject, point: Point) -> Judge:
        if not self._judge or self._key != subject.key or not self._judge.can_reach(point):
            self.close()
            self._judge, self._key = Judge(subject), subject.key
            # A worker process runs no `atexit` handlers.
            self._finalizer = multiprocessing.util.Finalize(None, self.close, exitpriority=0)
        return self._judge

    def close(self) -> None:
        judge, self._judge = self._judge, None
        if judge:
            self._finalizer.cancel()
            judge.close()


judges = _Judges()


class Trial(NamedTuple):
    subject: Subject
    point: Point
    # What happens with no fault, where the caller knows it already.
    before: Observation | None = None
    after: Observation | None = None
    # The firmware's call stack at the point.
    frames: tuple[str, ...] = ()

    @classmethod
    def at(cls, subject: Subject, point: Point) -> Self:
        return cls(subject, point)

    def run(self) -> Verdict:
        subject, point = self.subject, self.point
        if self.before and self.after:
            seen = subject.attempt(point)
            seen.problems = seen.problems or [*damage(seen, self.before, self.after)]
        else:
            seen = judges.at(subject, point).try_point(point)
        return Verdict(
            subject.path, point, seen.victim, seen.problems, seen.log * bool(seen.problems)
        )


def _key(place: Place, found: int, probes: str, sites: Sites) -> Hashable:
    counter, site = place.point.counter, place.site
    if not site:
        return found, place.point
    site = sites.without_libraries(site) if counter.endswith(".tls") else site
    # However deep a recursion is, it is the same code.
    return counter, tuple(dict.fromkeys(site)), place.context, probes


def choose(surveys: Sequence[Survey], every: bool) -> list[Trial]:
    """Each distinct call stack at its first and its last occurrence, unless `every`."""
    places = [(number, place) for number, found in enumerate(surveys) for place in found.places]
    if not places:
        return []
    backend = surveys[0].subject.backend
    sites = Sites(backend.elf, backend.project.sources, (place.site for _, place in places))
    hooks = firmware_of(backend).TEST_HOOKS
    places = [
        (number, place)
        for number, place in places
        if not any(hook in frame for frame in sites.frames(place.site)[:3] for hook in hooks)
    ]
    if not every:
        # Scenarios with other probes can see other losses.
        keys = (_key(place, number, surveys[number].probes, sites) for number, place in places)
        places = [places[at] for at in first_and_last(zip(keys, range(len(places)), strict=True))]
    return [
        Trial(surveys[number].subject, place.point, frames=sites.frames(place.site))
        for number, place in places
    ]


def plan(kind: str, steps: range, subject: Subject) -> list[Trial]:
    """Every point of one scenario."""
    trials = choose([survey(kind, steps, True, subject)], every=True)
    return [trial for trial in trials if trial.point.number]


def _run_batch(trials: Sequence[Trial]) -> list[Verdict]:
    return [trial.run() for trial in trials]


def run_trials(trials: Sequence[Trial], workers: int) -> Generator[Verdict, None, None]:
    """In order."""
    judges.close()
    size = max(min(_BATCH, len(trials) // (4 * workers)), 1)
    batches = [trials[start : start + size] for start in range(0, len(trials), size)]
    try:
        with closing(in_parallel(_run_batch, batches, workers, len(trials) > _MANY)) as done:
            yield from chain.from_iterable(done)
    finally:
        judges.close()
