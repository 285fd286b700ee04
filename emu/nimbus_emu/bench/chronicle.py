"""What the HTML report shows of one run: bounded, and plain enough to leave a worker process."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.transcript import Entry, RecordedTurn, Transcript
from nimbus_emu.console.heap_trace import HeapTrace, trace_heap
from nimbus_emu.console.monitor import Line
from nimbus_emu.errors import Location
from nimbus_emu.language.document import Loaded
from nimbus_emu.language.yaml_source import Source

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


def _recorded_step(entry: Entry, source: Source) -> RecordedStep:
    turn = entry.turn() if entry.turn else None
    text = "" if turn else _as_written(source, entry.at)
    return RecordedStep(entry.time_us, source.line_of(entry.at), text, turn)


def chronicle_of(transcript: Transcript, loaded: Loaded, bench: Bench) -> Chronicle:
    (scenario, source), lines = loaded, bench.monitor.lines
    first = [_recorded_step(entry, source) for entry in transcript.first]
    last = [_recorded_step(entry, source) for entry in transcript.last]
    tail_start = max(_FIRST_LINES, len(lines) - _LAST_LINES)
    floors = scenario.limits.model_dump(include={"heap_floor", "largest_block"}, exclude_none=True)
    return Chronicle(
        Excerpt(first, transcript.steps - len(first) - len(last), last),
        transcript.turns,
        Excerpt(lines[:_FIRST_LINES], tail_start - _FIRST_LINES, lines[tail_start:]),
        trace_heap(lines, bench.timeline.now_us, bench.monitor.figures_in),
        floors | bench.firmware.floors(),
    )
