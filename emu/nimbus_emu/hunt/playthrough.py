"""Plays a scenario step by step, and tries things aside at any step without changing its course."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.runner import Runner
from nimbus_emu.bench.snapshots import Snapshots
from nimbus_emu.errors import CheckFailed
from nimbus_emu.hunt.checkpoint import Checkpoint
from nimbus_emu.language.document import Limits, Loaded
from nimbus_emu.language.step import Step, numbered
from nimbus_emu.targets.base import Backend, Capability

Outcome = TypeVar("Outcome")


def flat_steps(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        if not step.rounds:
            yield step
            continue
        for number in range(1, step.rounds + 1):
            yield from flat_steps(numbered(step.children, number))


class Playthrough:
    """One that `is_altered` runs on other hardware than its expectations were written for."""

    def __init__(self, loaded: Loaded, backend: Backend, seed: int, is_altered: bool) -> None:
        self._arguments, self._is_altered = (loaded, backend, seed, is_altered), is_altered
        self.scenario, path = loaded.scenario, Path(loaded.source.name)
        self._project = backend.project
        with self._project.in_use(), ExitStack() as cleanup:
            self.steps = list(flat_steps(self.scenario.steps))
            device = self.scenario.device
            self.bench = cleanup.enter_context(
                Bench(backend, device, device.hardware(seed, path), hosts=self.scenario.services)
            )
            self.bench.target.is_hurried = True
            if Capability.TRIPWIRE in backend.capabilities:
                self.bench.target.tripwire.watch_locks()
            # A fault may cost heap for a moment, so the scenario's limits do not apply.
            self.runner = Runner(
                self.bench, Limits(), Snapshots(path.parent), self.scenario.recording
            )
            self.close = cleanup.pop_all().close
        # Step 0 is the first boot.
        self.next_step = 0
        # The last step that left no work for a later one.
        self.settled_after = 0
        self._checkpoint: Checkpoint | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def step_at(self, number: int) -> Step | None:
        return self.steps[number - 1] if number else None

    def play_next(self) -> Any:
        step, self._checkpoint = self.step_at(self.next_step), None
        self.next_step += 1
        with self._project.in_use():
            if not step:
                return self.runner.boot(self.scenario.boot.expect)
            try:
                return self.runner.step(step)
            except CheckFailed as failure:
                if self._is_altered and "expect" in failure.location:
                    return failure.result
                raise

    def play_up_to(self, step: int) -> None:
        while self.next_step < step:
            self.play_next()
            if not self.bench.firmware.is_at_work():
                self.settled_after = self.next_step - 1

    def aside(self, work: Callable[["Playthrough"], Outcome]) -> Outcome:
        """Runs `work` on a copy of this, forked if the target can be, and else replayed."""
        with self._project.in_use():
            if self.bench.target.can_branch:
                self._checkpoint = self._checkpoint or Checkpoint(self.bench.target)
                return self._checkpoint.run(lambda: work(self))
            with Playthrough(*self._arguments) as copy:
                copy.play_up_to(self.next_step)
                return work(copy)
