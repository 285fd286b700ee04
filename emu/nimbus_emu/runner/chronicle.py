"""What the HTML report shows of one run: bounded, and plain enough to leave a worker process."""

import json
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from nimbus_emu.errors import Location
from nimbus_emu.runner.bench import Bench
from nimbus_emu.runner.heap_trace import HeapTrace, trace_heap
from nimbus_emu.runner.monitor import Line
from nimbus_emu.runner.transcript import Entry, Exchange, Transcript
from nimbus_emu.scenario.document import Loaded
from nimbus_emu.scenario.steps import Turn
from nimbus_emu.scenario.yaml_source import Source

_FIRST_LINES = 100
_LAST_LINES = 400

Item = TypeVar("Item")


@dataclass
class Excerpt(Generic[Item]):
    first: list[Item]
    left_out: int
    last: list[Item]

    @property
    def total(self) -> int:
        return len(self.first) + self.left_out + len(self.last)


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
class RecordedStep:
    time_us: int
    line: int
    text: str
    turn: RecordedTurn | None


@dataclass
class Chronicle:
    steps: Excerpt[RecordedStep]
    turns: int
    log: Excerpt[Line]
    heap: HeapTrace
    # In bytes, by the scenario's key.
    floors: dict[str, int]


def _one_line(node: Any) -> str:
    if isinstance(node, dict):
        pairs = (f"{key}: {_one_line(value)}" for key, value in node.items() if key != "expect")
        return "{" + ", ".join(pairs) + "}"
    return f"[{', '.join(map(_one_line, node))}]" if isinstance(node, list) else str(node)


def _as_written(source: Source, at: Location) -> str:
    node = source.data
    for part in at:
        if part in getattr(node, "lines", ()):
            node = node[part]
    return _one_line(node)[1:-1]


def _as_shown(turn: Turn) -> str:
    return f"[{turn.media}] {turn.words}" if turn.media else turn.say


def _recorded_turn(exchange: Exchange) -> RecordedTurn:
    turn, result, questions = exchange.turn, exchange.result, exchange.script.questions
    return RecordedTurn(
        number=exchange.number,
        sender=turn.sender if isinstance(turn, Turn) else "sub-agents",
        via=turn.via if isinstance(turn, Turn) else "synthesis",
        say=_as_shown(turn) if isinstance(turn, Turn) else "[FRESH RESULTS]",
        outcome=result.outcome if result else None,
        replies=result.replies if result else [],
        calls=len(questions),
        prompt=questions[-1].prompt if questions else None,
        input=questions[-1].input if questions else None,
        answers=exchange.answers,
        parsed=json.dumps(result.turn) if result and result.turn is not None else None,
    )


def _recorded_step(entry: Entry, source: Source) -> RecordedStep:
    turn = _recorded_turn(entry.exchange) if entry.exchange else None
    text = "" if turn else _as_written(source, entry.at)
    return RecordedStep(entry.time_us, source.line_of(entry.at), text, turn)


def chronicle_of(transcript: Transcript, loaded: Loaded, bench: Bench) -> Chronicle:
    (scenario, source), lines = loaded, bench.monitor.lines
    first = [_recorded_step(entry, source) for entry in transcript.first]
    last = [_recorded_step(entry, source) for entry in transcript.last]
    tail_start = max(_FIRST_LINES, len(lines) - _LAST_LINES)
    floors = scenario.limits.model_dump(include={"heap_floor", "largest_block"}, exclude_none=True)
    if bench.may_provision:
        floors["turn_floor"] = scenario.device.options.turn_floor
    return Chronicle(
        Excerpt(first, transcript.steps - len(first) - len(last), last),
        transcript.turns,
        Excerpt(lines[:_FIRST_LINES], tail_start - _FIRST_LINES, lines[tail_start:]),
        trace_heap(lines, bench.timeline.now_us),
        floors,
    )
