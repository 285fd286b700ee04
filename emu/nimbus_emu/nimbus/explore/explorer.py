"""Runs random conversations on a target or two, and turns what goes wrong into small scenarios."""

import re
from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from nimbus_emu.bench.suite import Result, run_loaded
from nimbus_emu.bench.workers import in_parallel
from nimbus_emu.errors import BadInput, NimbusError, TargetUnavailable
from nimbus_emu.hunt.diff import compare_traffic
from nimbus_emu.hunt.shrink import shrink
from nimbus_emu.language.document import Loaded, load, validate
from nimbus_emu.language.scenario_yaml import as_yaml
from nimbus_emu.language.yaml_source import Source
from nimbus_emu.nimbus.explore.conversation import conversation
from nimbus_emu.nimbus.explore.invariants import DEVICE_SEED, Data, with_invariants
from nimbus_emu.nimbus.scenario import Scenario
from nimbus_emu.targets.base import Backend

_NAME = "conversation"


class Finding(NamedTuple):
    kind: Literal["crash", "invariant", "divergence"]
    # Without figures and texts, so that it stays the same while the conversation shrinks.
    symptom: str
    message: str

    def is_like(self, other: "Finding | None") -> bool:
        return other is not None and (self.kind, self.symptom) == (other.kind, other.symptom)


def _failure(backend: Backend, result: Result) -> Finding:
    headline = re.sub(rf"^{_NAME}:[0-9]+: ", "", result.message.partition("\n")[0])
    symptom = re.sub("[0-9]+", "N", headline.partition('"')[0])
    return Finding(
        "crash" if headline.startswith("unexpected crash") else "invariant",
        f"on {backend.name}: {symptom}",
        f"on {backend.name}: {result.message}",
    )


@dataclass(frozen=True)
class Explorer:
    # What `right` is compared with, if anything.
    left: Backend | None
    right: Backend
    seed: int

    def judge(self, scenario: Data) -> Finding | None:
        """It goes through YAML, so that the file of a finding is exactly what ran."""
        with self.right.project.in_use():
            loaded, results = load(Source(_NAME, as_yaml(scenario))), []
        for backend in filter(None, (self.left, self.right)):
            outcome = self._run(loaded, backend)
            if isinstance(outcome, Finding):
                return outcome
            results.append(outcome)
        if self.left and (divergence := compare_traffic(results[0].traffic, results[1].traffic)):
            where = " > ".join(part for part in divergence.at if isinstance(part, str))
            return Finding(
                "divergence", where, divergence.describe(self.left.name, self.right.name)
            )
        return None

    def try_number(self, number: int) -> Finding | None:
        return self.judge(with_invariants(self._conversation(number)))

    def findings(self, count: int, workers: int) -> Generator[Finding | None, None, None]:
        """One item for each conversation, in order."""
        return in_parallel(self.try_number, range(count), workers)

    def minimal(self, number: int, finding: Finding) -> tuple[Data, Finding]:
        """The smallest scenario found that fails alike, and how it fails."""

        def fails_alike(scenario: Data) -> bool:
            nonlocal finding
            try:
                again = self.judge(scenario)
            except BadInput:
                return False
            if again and again.is_like(finding):
                finding = again
            return again is finding

        with self.right.project.in_use():
            small = shrink(
                self._conversation(number),
                lambda variant: _is_valid(variant) and fails_alike(with_invariants(variant)),
            )
        scenario = with_invariants(small)
        # Only from the end, because a closing check holds only after the repairs before it.
        while fails_alike(shorter := {**scenario, "steps": scenario["steps"][:-1]}):
            scenario = shorter
            if not scenario["steps"]:
                break
        return scenario, finding

    def _conversation(self, number: int) -> Data:
        with self.right.project.in_use():
            return conversation(self.seed, number)

    @staticmethod
    def _run(loaded: Loaded, backend: Backend) -> Result | Finding:
        try:
            result = run_loaded(loaded, backend, DEVICE_SEED, keeps_traffic=True)
        except NimbusError:
            raise
        except Exception as error:
            # The model runs in this process, so an exception is its way to crash.
            symptom = f"on {backend.name}: {type(error).__name__}"
            return Finding("crash", symptom, f"{symptom}: {error}")
        if result.status in ("error", "skipped"):
            is_down = result.exit_code == TargetUnavailable.exit_code
            raise (TargetUnavailable if is_down else BadInput)(result.message)
        return _failure(backend, result) if result.status == "failed" else result


def _is_valid(variant: Data) -> bool:
    try:
        validate(Scenario, variant)
    except BadInput:
        return False
    return True
