"""Switches each mutant on in turn, and runs the scenarios that reach it until one fails."""

import hashlib
import random
import signal
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple, NoReturn

from nimbus_emu.bench.suite import Result, load_variants, run_loaded
from nimbus_emu.bench.workers import in_parallel
from nimbus_emu.errors import BadInput
from nimbus_emu.hunt.mutant_build import switched_to
from nimbus_emu.hunt.mutants import Mutant, mutants_of
from nimbus_emu.targets import workshop
from nimbus_emu.targets.base import Backend

# A mutant can keep the device busy for ever, in ways that its own watchdog does not see.
_SLOWDOWN_MAX, _SECONDS_MIN = 8, 20

_loaded = cache(load_variants)


class Baseline(NamedTuple):
    """One variant of a scenario, with no mutant on."""

    path: Path
    variant: int
    seconds: float
    traffic: bytes
    reached: set[int]
    problem: str


@dataclass
class Verdict:
    mutant: Mutant
    status: Literal["caught", "survived", "unreached"]
    # The scenario that failed. For a survivor, one whose traffic changed without a check noticing.
    scenario: str = ""


class _TooSlow(BaseException):
    pass


def choose_mutants(firmware: Path, patterns: Sequence[str], seed: int) -> list[Mutant]:
    """All that the chosen files have, in an order that the seed decides."""
    sources = workshop.read_sources(firmware)
    code = [
        name for name in sources if name.startswith("core/") and name.endswith((".cpp", ".hpp"))
    ]
    chosen: set[str] = set() if patterns else {*code}
    for pattern in patterns:
        inside = Path(pattern).resolve()
        relative = (
            inside.relative_to(firmware.resolve()).as_posix()
            if inside.is_relative_to(firmware.resolve())
            else pattern
        )
        forms = [form + end for form in (relative, f"*/{relative}") for end in ("", "/*")]
        if not (found := {name for name in code if any(fnmatch(name, each) for each in forms)}):
            raise BadInput(f"--files {pattern}: no C++ file in {firmware / 'core'} matches")
        chosen |= found
    mutants = [each for name in sorted(chosen) for each in mutants_of(name, sources[name])]
    if not mutants:
        raise BadInput("those files have nothing to mutate")
    random.Random(seed).shuffle(mutants)
    return mutants


@contextmanager
def _within(seconds: float) -> Iterator[None]:
    def give_up(*_: object) -> NoReturn:
        raise _TooSlow

    before = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def _digest(result: Result) -> bytes:
    return hashlib.sha256(repr(sorted(result.traffic.items())).encode()).digest()


@dataclass(frozen=True)
class Mutation:
    backend: Backend
    # How many switches the build has.
    count: int

    def baselines(self, paths: Sequence[Path], workers: int) -> Iterator[list[Baseline]]:
        with closing(in_parallel(self._baselines_of, paths, workers)) as found:
            yield from found

    def verdicts(
        self, mutants: dict[int, Mutant], baselines: Sequence[Baseline], workers: int
    ) -> Iterator[Verdict]:
        # A scenario that reaches rare places is about them, and so is the likeliest to notice.
        rarity = Counter(number for each in baselines for number in each.reached)

        def rank(mutant: Mutant, baseline: Baseline) -> float:
            beside = (
                n for n in baseline.reached & mutants.keys() if mutants[n].file == mutant.file
            )
            return baseline.seconds / sum(1 / rarity[number] ** 2 for number in beside)

        trials = [
            (
                number,
                mutant,
                sorted(
                    (each for each in baselines if number in each.reached),
                    key=partial(rank, mutant),
                ),
            )
            for number, mutant in mutants.items()
        ]
        with closing(in_parallel(self._verdict, trials, workers)) as found:
            yield from found

    def _run(self, path: Path, variant: int) -> Result:
        if isinstance(variants := _loaded(path, self.backend.project), Result):
            raise BadInput(variants.message)
        # Most of these runs crash on purpose, so no backtrace is decoded.
        return run_loaded(variants[variant], replace(self.backend, elf=None), 0, keeps_traffic=True)

    def _baselines_of(self, path: Path) -> list[Baseline]:
        variants, found = _loaded(path, self.backend.project), []
        for variant in range(1 if isinstance(variants, Result) else len(variants)):
            with switched_to(-1, self.count) as switches:
                result = self._run(path, variant)
                problem = result.message.partition("\n")[0]
                found.append(
                    Baseline(
                        path, variant, result.seconds, _digest(result), switches.reached(), problem
                    )
                )
        return found

    def _verdict(self, trial: tuple[int, Mutant, list[Baseline]]) -> Verdict:
        number, mutant, baselines = trial
        verdict = Verdict(mutant, "survived" if baselines else "unreached")
        for each in baselines:
            try:
                with (
                    switched_to(number, self.count),
                    _within(max(_SECONDS_MIN, _SLOWDOWN_MAX * each.seconds)),
                ):
                    result = self._run(each.path, each.variant)
            except _TooSlow:
                return Verdict(mutant, "caught", f"{each.path}, which never ended")
            if result.status != "passed":
                return Verdict(mutant, "caught", str(each.path))
            if not verdict.scenario and _digest(result) != each.traffic:
                verdict.scenario = str(each.path)
        return verdict
