"""A scenario to sweep, in a form that can be sent to another process."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from nimbus_emu.errors import BadInput, CheckFailed
from nimbus_emu.hunt.attempt import Observation, attempt
from nimbus_emu.hunt.playthrough import Playthrough, flat_steps
from nimbus_emu.hunt.point import Point
from nimbus_emu.language.document import Loaded, load
from nimbus_emu.language.matrix import variants
from nimbus_emu.language.yaml_source import Source
from nimbus_emu.targets.base import Backend


@dataclass(frozen=True)
class Subject:
    path: Path
    backend: Backend
    seed: int
    # Replaces the scenario's `device.sd`.
    has_card: bool | None = None
    # Which combination of the scenario's `matrix` this is.
    variant: int = 0

    @property
    def key(self) -> Hashable:
        """The same for a copy that another process has sent."""
        saved = self.path.stat().st_mtime_ns
        device = self.backend.name, self.backend.firmware, self.backend.project, self.has_card
        return self.path, saved, self.variant, self.seed, device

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

    def play(self) -> Playthrough:
        return Playthrough(self.load(), self.backend, self.seed, self.has_card is not None)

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
