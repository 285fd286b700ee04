"""Heap figures, resets and TLS sessions over time, read from the serial log."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from nimbus_emu.console.monitor import Line
from nimbus_emu.console.triage import RESET_BANNER

# A long run is thinned to this many slices of time.
_SLICES = 300
_RESET_CAUSE = re.compile(r"\((\w{1,40})\)")


class Sample(NamedTuple):
    time_us: int
    value: int
    # How many resets came before it.
    boot: int


class Reset(NamedTuple):
    time_us: int
    cause: str


@dataclass
class HeapTrace:
    end_us: int
    # By the figure's name in the log.
    series: dict[str, list[Sample]] = field(default_factory=dict)
    resets: list[Reset] = field(default_factory=list)
    reset_count: int = 0


def _thinned(samples: list[Sample], slice_us: int) -> list[Sample]:
    """Keeps each slice's lowest, highest and last sample, so no dip is lost."""
    if len(samples) <= _SLICES:
        return samples
    kept: list[Sample] = []
    for _, members in groupby(samples, lambda sample: sample.time_us // slice_us):
        group = list(members)
        values = [sample.value for sample in group]
        places = {values.index(min(values)), values.index(max(values)), len(group) - 1}
        kept += (group[place] for place in sorted(places))
    return kept


def trace_heap(
    lines: Sequence[Line], end_us: int, figures_in: Callable[[str], dict[str, int]]
) -> HeapTrace:
    series: dict[str, list[Sample]] = {}
    resets: list[Reset] = []
    has_started = False
    for time_us, text, is_quoted in lines:
        if is_quoted:
            continue
        if banner := RESET_BANNER.search(text):
            if has_started:
                cause = _RESET_CAUSE.search(text, banner.start())
                resets.append(Reset(time_us, cause[1] if cause else "reset"))
                series.setdefault("sessions", []).append(Sample(time_us, 0, len(resets)))
            has_started = True
        elif figures := figures_in(text):
            has_started = True
            # Some lines have no `minheap`, though their `heap` shows that it has fallen.
            lowest = series.get("minheap")
            if lowest and lowest[-1].value > figures.get("heap", math.inf):
                figures.setdefault("minheap", figures["heap"])
            for name, value in figures.items():
                series.setdefault(name, []).append(Sample(time_us, value, len(resets)))
    slice_us = end_us // _SLICES + 1
    return HeapTrace(
        end_us,
        {name: _thinned(samples, slice_us) for name, samples in series.items()},
        list({reset.time_us // slice_us: reset for reset in resets}.values()),
        len(resets),
    )
