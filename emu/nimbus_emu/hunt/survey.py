"""Plays a scenario once with no fault, and lists the places where something could fail."""

import random
import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from nimbus_emu.errors import CheckFailed
from nimbus_emu.hunt.playthrough import Playthrough
from nimbus_emu.hunt.point import BAD_ROUTES, STORAGE_ERRORS, Point
from nimbus_emu.hunt.subject import Subject
from nimbus_emu.hunt.unread import UnreadStores
from nimbus_emu.services.mishaps import MishapKind
from nimbus_emu.targets.base import Capability
from nimbus_model.board.tripwire import REQUEST, SCHEDULE, STORAGE, WRITE, Event, Site, Tripwire

# Of each task's allocations inside mbedTLS, in each step, where call stacks are not known.
_TLS_SAMPLE = 25
# For each step. The port has four ways to switch, which it chooses by the seed.
_SCHEDULES = 8


class Place(NamedTuple):
    point: Point
    # Empty where the target cannot tell.
    site: Site
    # What else must be the same for two places to count as one.
    context: Hashable = None


@dataclass
class Survey:
    subject: Subject
    places: list[Place] = field(default_factory=list)
    # How many there are when every occurrence counts.
    total: int = 0
    probes: str = ""
    unread: list[str] = field(default_factory=list)


def _kind_of(counter: str) -> str:
    if counter in STORAGE:
        return "storage"
    return {WRITE: "power", REQUEST: ""}.get(counter, "alloc")


class _Surveyor:
    def __init__(self, kind: str, play: Playthrough, seed: int) -> None:
        self._kind, self._play, self._chance = kind, play, random.Random(seed)
        self._able, self._mishaps = play.bench.backend.capabilities, play.bench.services.mishaps
        has_tripwire = Capability.TRIPWIRE in self._able
        self._tripwire = play.bench.target.tripwire if has_tripwire else Tripwire()
        self._tripwire.take_events()
        self._first_seed = 1 + seed % 1_000_000 * 100
        self._events: list[Event] = []
        self._requests: list[tuple[str, str, int, Site]] = []
        self._mishaps.on_request = self._note_request

    def places_of_next_step(self) -> Iterator[Place]:
        step, self._events, self._requests = self._play.next_step, [], []
        self._tripwire.arm()
        self._mishaps.requests.clear()
        self._play.play_next()
        self._events += self._tripwire.take_events()
        if self._kind == SCHEDULE:
            return self._schedules(step)
        if self._kind == "network":
            return self._network_places(step)
        return self._counted_places(step) if self._events else self._untraced_places(step)

    def shape_of_step(self) -> frozenset[Site]:
        return frozenset(event.site for event in self._events if event.counter == WRITE)

    def _note_request(self, service: str, endpoint: str) -> None:
        if self._kind == "network":
            self._events += self._tripwire.take_events()
            sending = (each.site for each in reversed(self._events) if each.counter == REQUEST)
            number = self._mishaps.requests[endpoint]
            self._requests.append((service, endpoint, number, next(sending, ())))

    def _schedules(self, number: int) -> Iterator[Place]:
        step = self._play.step_at(number)
        # Steps that run side by side are where the order matters most.
        count = _SCHEDULES * (4 if step and step.children else 1)
        # The rounds of a `repeat` differ only in their numbers.
        alike = self._play.scenario.name, re.sub("[0-9]+", "", repr(step))
        for seed in range(self._first_seed, self._first_seed + count):
            yield Place(
                Point(number, SCHEDULE, seed), (SCHEDULE,), (seed, alike, self.shape_of_step())
            )

    def _network_places(self, step: int) -> Iterator[Place]:
        routed = set()
        for service, endpoint, number, site in self._requests:
            for mishap in get_args(MishapKind):
                yield Place(Point(step, f"{endpoint}.{mishap}", number), site)
            if Capability.ROUTES in self._able and service not in routed:
                routed.add(service)
                yield from (
                    Place(Point(step, f"{service}.{route}", 1), site) for route in BAD_ROUTES
                )

    def _counted_places(self, step: int) -> Iterator[Place]:
        last_write: Site = ()
        for counter, number, site in self._events:
            if _kind_of(counter) == self._kind:
                # A write that follows a removal is another matter than the same write alone.
                context = last_write if self._kind == "power" else None
                errors = [f".{each}" for each in STORAGE_ERRORS] if counter in STORAGE else [""]
                yield from (
                    Place(Point(step, counter + each, number), site, context) for each in errors
                )
            last_write = site if counter == WRITE else last_write

    def _untraced_places(self, step: int) -> Iterator[Place]:
        for counter, count in self._tripwire.counts().items():
            numbers: Iterable[int] = range(1, count + 1)
            if counter.endswith(".tls") and count > _TLS_SAMPLE:
                numbers = sorted(self._chance.sample(range(1, count + 1), _TLS_SAMPLE))
            if _kind_of(counter) == self._kind:
                yield from (Place(Point(step, counter, number), ()) for number in numbers)


def first_and_last(keyed: Iterable[tuple[Hashable, int]]) -> list[int]:
    """Of the indices of each key."""
    firsts: dict[Hashable, int] = {}
    lasts: dict[Hashable, int] = {}
    for key, index in keyed:
        firsts.setdefault(key, index)
        lasts[key] = index
    return sorted({*firsts.values(), *lasts.values()})


def _distinct(places: list[Place]) -> list[Place]:
    keys = ((each.point.counter, each.site or each.point, each.context) for each in places)
    return [places[index] for index in first_and_last(zip(keys, range(len(places)), strict=True))]


def survey(kind: str, steps: range, every: bool, subject: Subject) -> Survey:
    found = Survey(subject)
    with subject.play() as play:
        surveyor, unread = _Surveyor(kind, play, subject.seed), UnreadStores(play)
        last = min(len(play.steps), steps.stop - 1)
        while (number := play.next_step) <= last:
            try:
                places = [*surveyor.places_of_next_step()]
            except CheckFailed:
                # The step failed with no fault. Trying this point reports that failure.
                found.places.append(Place(Point(number), ()))
                break
            unread.look(is_swept=number in steps)
            if number in steps:
                found.total += len(places)
                # Each kind of step is also tried with no fault, since it may store nothing at all.
                step = play.step_at(number)
                shape = None if number == last else (step and step.verb, surveyor.shape_of_step())
                places.insert(0, Place(Point(number), ("none",) if shape else (), shape))
                found.places += places if every else _distinct(places)
        found.unread, found.probes = unread.names(), repr(play.scenario.probes)
    found.places = found.places if every else _distinct(found.places)
    return found
