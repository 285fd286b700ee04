"""Collects the changes of many steps, so that each is shown once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from nimbus_emu.bench.changes import Change

# More different changes than this in one place are one change to text that varies with the step.
_DISTINCT_MAX = 4


@dataclass
class Group:
    # One, or for a change that varies, its first few.
    examples: list[Change]
    places: list[str]
    first: str
    steps: int = 0
    varies: bool = False

    @property
    def title(self) -> str:
        change, where = self.examples[0], " and ".join(self.places[:2])
        where += f" and {len(self.places) - 2} more place(s)" * (len(self.places) > 2)
        where += f", under {change.heading}" * bool(change.heading)
        if change.kind == "renamed":
            return f"`{change.old[0]}` is renamed to `{change.new[0]}` in {where}"
        return {"changed": "Changed in ", "added": "Added to ", "removed": "Removed from "}[
            change.kind
        ] + where

    @property
    def extent(self) -> str:
        if self.steps == 1:
            return f"Seen once, in {self.first}."
        varying = ", with varying text" * self.varies
        return f"Seen in {self.steps:,} steps{varying}, first in {self.first}."


@dataclass
class _Bucket:
    """The changes of one kind in one place."""

    first: str
    steps: int = 0
    distinct: dict[Change, Group] = field(default_factory=dict)

    def add(self, change: Change, first: str, steps: int) -> None:
        if change in self.distinct or len(self.distinct) <= _DISTINCT_MAX:
            self.distinct.setdefault(change, Group([change], [change.place], first)).steps += steps

    def groups(self) -> list[Group]:
        if len(self.distinct) <= _DISTINCT_MAX:
            return [*self.distinct.values()]
        examples = [*self.distinct][:2]
        return [Group(examples, [examples[0].place], self.first, self.steps, varies=True)]


def _named(change: Change, names: Mapping[str, str]) -> Change:
    for pattern, name in names.items():
        if start := re.match(pattern, change.place):
            rest = change.place[start.end() :].replace(".properties", "").lstrip(".")
            return change._replace(place=f"{name} at {rest}" if rest else name)
    return change._replace(place=change.place.strip())


class ChangeGroups:
    def __init__(self) -> None:
        self._buckets: dict[tuple[str, ...], _Bucket] = {}

    def add(self, changes: Iterable[Change], step: str, names: Mapping[str, str]) -> None:
        """All the changes of one step."""
        by_place = defaultdict(list)
        for change in dict.fromkeys(_named(each, names) for each in changes):
            # Each rename counts by itself, however many there are.
            names_changed = change.old if change.kind == "renamed" else ()
            by_place[change.kind, change.place, change.heading, *names_changed].append(change)
        for key, found in by_place.items():
            bucket = self._buckets.setdefault(key, _Bucket(step))
            bucket.steps += 1
            for change in found:
                bucket.add(change, step, 1)

    def merge(self, other: "ChangeGroups") -> None:
        for key, theirs in other._buckets.items():
            bucket = self._buckets.setdefault(key, _Bucket(theirs.first))
            bucket.steps += theirs.steps
            for change, group in theirs.distinct.items():
                bucket.add(change, group.first, group.steps)

    def __iter__(self) -> Iterator[Group]:
        """The same change in several places is one, and a rename explains a list of names."""
        merged: dict[object, Group] = {}
        for group in (group for bucket in self._buckets.values() for group in bucket.groups()):
            change = group.examples[0]
            known = merged.setdefault((group.varies, change.old, change.new), group)
            if change.kind == "renamed" and known.examples[0].kind != "renamed":
                known.examples, known.places = group.examples, group.places
            elif change.kind == known.examples[0].kind:
                # Named places come first, because they tell the reader more.
                places = dict.fromkeys([*known.places, *group.places])
                known.places = sorted(places, key=lambda place: not place.startswith("the "))
                known.steps = max(known.steps, group.steps)
        return iter(merged.values())


@dataclass
class Review:
    changes: ChangeGroups = field(default_factory=ChangeGroups)
    # What fails alike on both, or could not run. A comparison of two broken runs is no pass.
    problems: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    scenarios: int = 0
    steps: int = 0

    def add(self, other: "Review") -> None:
        self.changes.merge(other.changes)
        self.problems += other.problems
        self.skipped += other.skipped
        self.scenarios, self.steps = self.scenarios + other.scenarios, self.steps + other.steps
