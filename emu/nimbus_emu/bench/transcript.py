"""The steps of a run as they happened. It only looks on, and asks the device nothing."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from nimbus_emu.errors import Location

_FIRST_STEPS = 10
# More of the end, because that is where a scenario fails.
_LAST_STEPS = 30


@dataclass
class RecordedTurn:
    number: int
    sender: str
    via: str
    say: str
    # None when the scenario stopped during the turn.
    outcome: str | None
    replies: list[str]
    calls: int
    prompt: str | None
    input: str | None
    answers: list[str]
    # Only when the step expects a `turn`, because reading it takes a request.
    parsed: str | None


@dataclass
class Entry:
    time_us: int
    at: Location
    # Asked when the run is over, because the scenario may stop during the turn.
    turn: Callable[[], RecordedTurn] | None = None


class Transcript:
    """Keeps the first and the last steps, so that its size does not grow with the scenario."""

    def __init__(self) -> None:
        self.first: list[Entry] = []
        self.last: deque[Entry] = deque(maxlen=_LAST_STEPS)
        self.steps = self.turns = 0

    def note_step(self, time_us: int, at: Location) -> None:
        self.steps += 1
        kept = self.first if len(self.first) < _FIRST_STEPS else self.last
        kept.append(Entry(time_us, at))

    def note_turn(self, describe: Callable[[int], RecordedTurn]) -> None:
        """The latest step is a turn of a conversation. `describe` gets its number."""
        self.turns += 1
        (self.last or self.first)[-1].turn = partial(describe, self.turns)
