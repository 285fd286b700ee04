"""Lays out the heap chart. Coordinates are percentages of the plot, so it fits any width."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from nimbus_emu.console.heap_trace import HeapTrace, Sample
from nimbus_emu.language.values import SECOND

_SERIES = {"minheap": "Lowest since boot", "largest": "Largest block", "heap": "Free heap"}
_TIME_UNITS = (("d", 86_400 * SECOND), ("h", 3600 * SECOND), ("min", 60 * SECOND), ("s", SECOND))
_DOTS_MAX = 60
_TICKS = 6


class Mark(NamedTuple):
    label: str
    x: float = 0
    y: float = 0


class Curve(NamedTuple):
    name: str
    label: str
    lowest: int
    path: str
    dots: list[Mark]


@dataclass
class Chart:
    curves: list[Curve]
    floors: dict[str, Mark]
    resets: list[Mark]
    time_ticks: list[Mark]
    size_ticks: list[Mark]
    most_sessions: int
    sessions_path: str


def _time_unit(time_us: int) -> tuple[str, int]:
    return next((unit for unit in _TIME_UNITS if time_us >= 3 * unit[1]), _TIME_UNITS[-1])


def duration(time_us: int) -> str:
    name, size = _time_unit(time_us)
    return f"{time_us / size:.1f} {name}"


def _tick_step(span: float) -> float:
    rough = span / _TICKS
    power = 10.0 ** math.floor(math.log10(rough))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)


class _Plot:
    def __init__(self, end_us: int, sizes: list[int]) -> None:
        self._end_us = max(end_us, SECOND // 10)
        margin = max((max(sizes) - min(sizes)) * 0.12, 500)
        self._bottom, self._top = max(min(sizes) - margin, 0), max(sizes) + margin

    def x(self, time_us: float) -> float:
        return round(100 * time_us / self._end_us, 2)

    def y(self, size: float) -> float:
        return round(100 * (self._top - size) / (self._top - self._bottom), 2)

    def time_ticks(self) -> Iterator[Mark]:
        name, unit = _time_unit(self._end_us)
        step = _tick_step(self._end_us / unit)
        for index in range(int(self._end_us / unit / step) + 1):
            yield Mark(f"{index * step:g} {name}", x=self.x(index * step * unit))

    def size_ticks(self) -> Iterator[Mark]:
        step = _tick_step(self._top - self._bottom)
        for index in range(math.ceil(self._bottom / step), int(self._top / step) + 1):
            yield Mark(f"{index * step / 1000:g} kB", y=self.y(index * step))

    def curve(self, name: str, samples: list[Sample]) -> Curve:
        # Steps, because the heap changes at once. A reset breaks the line.
        path = ""
        for _, boot in groupby(samples, lambda sample: sample.boot):
            points = [(self.x(time), self.y(size)) for time, size, _ in boot]
            path += "M{},{}".format(*points[0]) + "".join(f"H{x}V{y}" for x, y in points)
        dots = [
            Mark(f"{_SERIES[name]}: {size:,} B at {duration(time)}", self.x(time), self.y(size))
            for time, size, _ in (samples if len(samples) <= _DOTS_MAX else [])
        ]
        return Curve(name, _SERIES[name], min(sample.value for sample in samples), path, dots)


def lay_out(trace: HeapTrace, floors: Mapping[str, int]) -> Chart | None:
    """None when the log has no heap figures."""
    series = {name: trace.series[name] for name in _SERIES if name in trace.series}
    if not series:
        return None
    sizes = [sample.value for samples in series.values() for sample in samples]
    plot = _Plot(trace.end_us, [*sizes, *floors.values()])
    sessions = trace.series.get("sessions", [])
    steps = "".join(f"H{plot.x(sample.time_us)}V{-sample.value}" for sample in sessions)
    return Chart(
        curves=[plot.curve(name, samples) for name, samples in series.items()],
        floors={key: Mark(f"{size:,} B", y=plot.y(size)) for key, size in floors.items()},
        resets=[Mark(f"{cause} at {duration(time)}", plot.x(time)) for time, cause in trace.resets],
        time_ticks=list(plot.time_ticks()),
        size_ticks=list(plot.size_ticks()),
        most_sessions=max((sample.value for sample in sessions), default=0),
        sessions_path=f"M0,0{steps}H100V0Z",
    )
