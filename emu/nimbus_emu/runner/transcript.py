"""The steps of a run as they happened. It only looks on, and asks the device nothing."""

from collections import deque
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from nimbus_emu.errors import Location
from nimbus_emu.scenario.steps import Consultation
from nimbus_emu.standins.script import Script

if TYPE_CHECKING:
    from nimbus_emu.runner.turn_step import TurnResult

_FIRST_STEPS = 10
# More of the end, because that is where a scenario fails.
_LAST_STEPS = 30
_ANSWERS_MAX = 8


@dataclass
class Exchange:
    number: int
    turn: Consultation
    script: Script
    # None when the scenario stopped during the turn.
    result: "TurnResult | None" = None

    @property
    def answers(self) -> list[str]:
        """What the provider delivered."""
        if not (questions := self.script.questions):
            return []
        return [
            str(
                replace(self.script, delivered=index).answer(
                    questions[min(index, len(questions) - 1)]
                )
            )
            for index in range(min(self.script.delivered, _ANSWERS_MAX))
        ]


@dataclass
class Entry:
    time_us: int
    at: Location
    exchange: Exchange | None = None


class Transcript:
    """Keeps the first and the last steps, so that its size does not grow with the scenario."""

    def __init__(self) -> None:
        self.first: list[Entry] = []
        self.last: deque[Entry] = deque(maxlen=_LAST_STEPS)
        self.steps = self.turns = 0

    def note_step(self, time_us: int, at: Location, exchange: Exchange | None = None) -> None:
        self.steps += 1
        kept = self.first if len(self.first) < _FIRST_STEPS else self.last
        kept.append(Entry(time_us, at, exchange))

    def note_turn(self, time_us: int, at: Location, turn: Consultation, script: Script) -> Exchange:
        self.turns += 1
        exchange = Exchange(self.turns, turn, script)
        self.note_step(time_us, at, exchange)
        return exchange
