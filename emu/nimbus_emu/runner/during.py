"""Runs a turn's `during` steps beside it, each at its event or its time."""

from collections.abc import Callable
from functools import partial

from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.runner.bench import Bench
from nimbus_emu.scenario.steps import Event, TimedStep
from nimbus_emu.scenario.values import SECOND
from nimbus_emu.standins.script import Script
from nimbus_emu.wire.timers import NEVER


class During:
    def __init__(
        self,
        bench: Bench,
        steps: list[TimedStep],
        run: Callable[[TimedStep, Location], object],
        warn: Callable[[str], None],
        at: Location,
        script: Script,
    ) -> None:
        self._bench, self._run, self._warn, self._script = bench, run, warn, script
        self._started_us, self._first_line = bench.timeline.now_us, len(bench.monitor.lines)
        self._ended_us: int | None = None
        self._tasks = [
            bench.timeline.spawn(0, partial(self._play, step, (*at, "during", index)))
            for index, step in enumerate(steps)
        ]

    def note_turn_over(self) -> None:
        self._ended_us = self._bench.timeline.now_us

    def join(self) -> None:
        self._bench.timeline.wait(lambda: all(task.dead for task in self._tasks), NEVER)

    def _play(self, step: TimedStep, at: Location) -> None:
        timeline, origin_us = self._bench.timeline, self._started_us
        if event := step.when:
            timeline.wait(lambda: self._ended_us is not None or self._has_happened(event), NEVER)
            if not self._has_happened(event):
                raise CheckFailed(
                    f"the turn was over, and `{event}` had not happened", (*at, "when")
                )
            origin_us = timeline.now_us
        if (pause_us := origin_us + step.at - timeline.now_us) > 0:
            timeline.sleep(pause_us)
        due_us = origin_us + step.at
        if self._ended_us is not None and due_us > self._ended_us:
            took, due = ((each - self._started_us) / SECOND for each in (self._ended_us, due_us))
            self._warn(
                f"the turn was over after {took:.1f} s, before its `during` step at "
                f"{round(due, 1):g} s; give it a longer `delay`"
            )
        self._run(step, at)

    def _has_happened(self, event: Event) -> bool:
        if event.log is None:
            return len(self._script.questions) >= (event.provider_asked or 1)
        lines = self._bench.monitor.lines[self._first_line :]
        return any(event.log in line.text for line in lines if not line.is_quoted)
