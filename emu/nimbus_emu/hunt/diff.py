"""Finds the first thing that two targets did differently."""

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from nimbus_emu.bench.bench import firmware_of
from nimbus_emu.bench.checks import first_difference, show
from nimbus_emu.bench.firmware import Firmware
from nimbus_emu.bench.suite import Result, load_variants, run_loaded
from nimbus_emu.bench.workers import in_parallel
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.hunt.moments import Moments
from nimbus_emu.language.document import Loaded, default_firmware
from nimbus_emu.language.matching import ABSENT, is_equal
from nimbus_emu.targets.base import Backend, Capability


class Divergence(NamedTuple):
    at: Location
    left: Any
    right: Any

    def describe(self, left_name: str, right_name: str) -> str:
        service, index, *path = self.at
        where = f"{service} exchange {int(index) + 1}" + "".join(f" > {part}" for part in path)
        focus, width = (
            first_difference(self.left, self.right),
            max(map(len, (left_name, right_name))),
        )
        sides = ((left_name, self.left), (right_name, self.right))
        lines = (
            f"{name + ':':<{width + 1}} {'(nothing)' if value is ABSENT else show(value, focus)}"
            for name, value in sides
        )
        return "\n".join((f"first divergence: {where}", *lines))


def find_divergence(
    left: Any,
    right: Any,
    at: Location = (),
    firmware: type[Firmware] | None = None,
    moments: Moments | None = None,
) -> Divergence | None:
    firmware = firmware or default_firmware()
    parts: list[tuple[str | int, Any, Any]]
    if isinstance(left, dict) and isinstance(right, dict):
        # A masked key may have any value, but both sides must have it.
        keys = [
            key
            for key in {**left, **right}
            if key not in firmware.MASKED_KEYS & left.keys() & right.keys()
        ]
        parts = [(key, left.get(key, ABSENT), right.get(key, ABSENT)) for key in keys]
    elif isinstance(left, list) and isinstance(right, list):
        parts = [
            (index, *pair) for index, pair in enumerate(zip_longest(left, right, fillvalue=ABSENT))
        ]
    else:
        if isinstance(left, str) and isinstance(right, str):
            left, right = map(firmware.without_time_of_day, (left, right))
        is_same = is_equal(left, right) or (moments and moments.agree(left, right))
        return None if is_same else Divergence(at, left, right)
    return next(
        filter(None, (find_divergence(a, b, (*at, key), firmware, moments) for key, a, b in parts)),
        None,
    )


def compare_traffic(
    left: dict[str, list[Any]],
    right: dict[str, list[Any]],
    firmware: type[Firmware] | None = None,
    moments: Moments | None = None,
) -> Divergence | None:
    services = sorted({*left, *right})
    found = (
        find_divergence(left.get(name, []), right.get(name, []), (name,), firmware, moments)
        for name in services
    )
    return next(filter(None, found), None)


def _diff(left: Backend, right: Backend, seed: int, loaded: Loaded) -> Result:
    """Passes only when both targets pass and did the same."""
    results = [run_loaded(loaded, backend, seed, keeps_traffic=True) for backend in (left, right)]
    path = loaded.source.name
    seconds = sum(result.seconds for result in results)
    for result in results:
        if result.status in ("error", "skipped"):
            return result
    problems = [
        f"on {backend.name}: {result.message}"
        for backend, result in zip((left, right), results, strict=True)
        if result.status == "failed"
    ]
    # In virtual time the dates must be the very same.
    is_virtual = Capability.VIRTUAL_TIME in left.capabilities & right.capabilities
    moments = None if is_virtual else Moments(results[0].dates, results[1].dates)
    traffic = results[0].traffic, results[1].traffic
    if divergence := compare_traffic(*traffic, firmware_of(right), moments):
        problems.insert(0, f"{path}: {divergence.describe(left.name, right.name)}")
    verdict = Result(results[0].name, path, seconds=seconds)
    if problems:
        verdict.stop(CheckFailed(""), "\n".join(problems))
    return verdict


def diff_file(left: Backend, right: Backend, seed: int, path: Path) -> list[Result]:
    if isinstance(loaded := load_variants(path, right.project), Result):
        return [loaded]
    return [_diff(left, right, seed, variant) for variant in loaded]


def diff_files(
    left: Backend, right: Backend, seed: int, paths: Sequence[Path], workers: int
) -> Generator[Result, None, None]:
    workers = 1 if left.is_single or right.is_single else workers
    with closing(in_parallel(partial(diff_file, left, right, seed), paths, workers)) as files:
        for results in files:
            yield from results
