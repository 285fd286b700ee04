"""Switches off what keeps failing in the same way, and tries it again after a pause."""

from dataclasses import dataclass

from nimbus_model.board.board import Board
from nimbus_model.firmware.health.signals import Signals
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json

PAUSE_MS = 300_000
SWITCHED_OFF = "switched off after repeated failures"


@dataclass
class _Breaker:
    problem: str = ""
    failures: int = 0
    is_open: bool = False
    next_try_ms: int = 0


class Breakers:
    def __init__(self, board: Board, settings: Settings, signals: Signals) -> None:
        self._board, self._settings, self._signals = board, settings, signals
        self._failing: dict[str, _Breaker] = {}

    @property
    def is_any_open(self) -> bool:
        return any(breaker.is_open for breaker in self._failing.values())

    def allows(self, component: str) -> bool:
        breaker, now = self._failing.get(component), self._board.kernel.uptime_ms
        return not (breaker and breaker.is_open and breaker.next_try_ms > now)

    def note(self, component: str, problem: str) -> None:
        if not problem:
            if self._failing.pop(component, _Breaker()).is_open:
                self._board.log("I", "cortex", f"{component} is on again")
            return
        if not self._settings.is_on("cortexOn"):
            return
        self._signals.emit("call_failed", component)
        breaker = self._failing.setdefault(component, _Breaker())
        breaker.failures = breaker.failures + 1 if breaker.problem == problem else 1
        breaker.problem = problem
        if not breaker.is_open and breaker.failures >= self._settings.number("cortexBreaker"):
            breaker.is_open = True
            self._signals.emit("breaker_opened", component)
            self._board.log("W", "cortex", f"{component} is {SWITCHED_OFF}")
        breaker.next_try_ms = self._board.kernel.uptime_ms + PAUSE_MS

    def reset(self) -> None:
        self._failing.clear()

    def to_json(self) -> list[json.Object]:
        return [
            {
                "component": component,
                "problem": breaker.problem,
                "failures": breaker.failures,
                "open": breaker.is_open,
            }
            for component, breaker in self._failing.items()
        ]
