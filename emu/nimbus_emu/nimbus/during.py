"""Runs a turn's `during` steps beside it, each at its event or its time."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.step import Step
from nimbus_emu.language.values import SECOND, Duration, Node, Text, problem
from nimbus_emu.nimbus.rig import NimbusRig
from nimbus_emu.nimbus.services.script import Script
from nimbus_emu.wire.timers import NEVER


class Event(Node):
    provider_asked: int | None = Field(default=None, ge=1)
    """The provider has received this many of the turn's requests."""
    log: Text | None = Field(default=None, min_length=1)
    """The device has logged this text since the turn began."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.provider_asked is None) == (self.log is None):
            raise problem("give `provider_asked` or `log`")
        return self

    def __str__(self) -> str:
        return f"log: {self.log}" if self.log else f"provider_asked: {self.provider_asked}"


def _event_from_name(value: Any) -> Any:
    if isinstance(value, str) and value != "provider_asked":
        raise problem("expected `provider_asked`, {provider_asked: NUMBER} or {log: TEXT}")
    return {value: 1} if isinstance(value, str) else value


class TimedStep(Step):
    when: Annotated[
        Event | None,
        BeforeValidator(_event_from_name, json_schema_input_type=Literal["provider_asked"] | Event),
    ] = None
    """The event that it waits for: `provider_asked`, or a mapping. Prefer it to `at`, because an
    event is the same moment on every target."""
    at: Duration = 0
    """The time after that event, or without one after the start of the turn."""

    @model_validator(mode="after")
    def _check_moment(self) -> Self:
        if not self.when and not self.has("at"):
            raise problem("a step in `during` needs `when` or `at`", "at")
        return self


class During:
    def __init__(
        self,
        bench: NimbusRig,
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
