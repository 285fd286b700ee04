"""Finds the least of something with which a scenario passes, and what gives way below it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from nimbus_emu.bench.suite import Result, Status

LOG_PREFIX = r"^[EWI] \([0-9]+\) "
_REFUSAL = re.compile(
    LOG_PREFIX + r"heap: allocation failed: size=([0-9]+) heap=(\S+) task=(\S+)$", re.MULTILINE
)


# By the name of a floor, what the firmware logs when it refuses work because of it.
Floors = Mapping[str, re.Pattern[str]]


@dataclass(frozen=True)
class Allocation:
    size: int
    heap: str
    task: str


@dataclass(frozen=True)
class Failure:
    at: int
    check: str
    allocation: Allocation | None
    floor: str | None


@dataclass(frozen=True)
class Edge:
    least: int
    # None when the scenario passes with the lowest value that can be set.
    below: Failure | None


@dataclass
class Headroom:
    name: str
    path: str
    status: Status = "passed"
    message: str = ""
    exit_code: int = 0
    free_heap: Edge | None = None
    free_heap_without_floors: Edge | None = None
    turn_stack: Edge | None = None

    @property
    def edges(self) -> dict[str, Edge]:
        return {name: value for name, value in vars(self).items() if isinstance(value, Edge)}


def _check_of(result: Result) -> str:
    return result.message.partition("\nserial tail:")[0]


def _explain(at: int, failed: Result, passed: Result, floors: Floors) -> Failure:
    """Blames only what the passing run did not also meet."""
    refusals = Counter(_REFUSAL.findall(failed.log)) - Counter(_REFUSAL.findall(passed.log))
    allocations = (Allocation(int(size), heap, task) for size, heap, task in refusals)
    met = (
        name
        for name, line in floors.items()
        if len(line.findall(failed.log)) > len(line.findall(passed.log))
    )
    return Failure(at, _check_of(failed), next(allocations, None), next(met, None))


def bisect(
    run: Callable[[int], Result], low: int, high: int, step: int = 1, floors: Floors | None = None
) -> Edge | None:
    """None when it fails at `high`. Both sides of the edge have been run, not inferred."""
    passed = run(high)
    if passed.status != "passed":
        return None
    failed = run(low)
    if failed.status == "passed":
        return Edge(low, None)
    while high - low > step:
        middle = low + max((high - low) // step // 2, 1) * step
        result = run(middle)
        if result.status == "passed":
            high, passed = middle, result
        else:
            low, failed = middle, result
    return Edge(high, _explain(low, failed, passed, floors or {}))
