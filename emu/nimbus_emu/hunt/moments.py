"""Compares the dates of two runs whose steps took different times."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple

_DATE = re.compile(r"(\b[0-9]{10}\b|[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z)")
# A device's clock is set in whole seconds, over a console that takes a moment.
_SLACK_S = 2


def _seconds(text: str) -> float:
    with suppress(ValueError):
        return int(text) if text.isdigit() else datetime.fromisoformat(text).timestamp()
    return -1


def _steps_at(text: str, dates: Sequence[int]) -> set[int]:
    return {
        step
        for step, span in enumerate(pairwise(dates))
        if min(span) - _SLACK_S <= _seconds(text) <= max(span) + _SLACK_S
    }


class Moments(NamedTuple):
    """For each run, the date at its start and at the end of each step."""

    left: Sequence[int]
    right: Sequence[int]

    def agree(self, left: Any, right: Any) -> bool:
        """Whether they differ only in dates, each of which lies in the same step of its run."""
        if type(left) is not type(right) or type(left) not in (int, str):
            return False
        ours, theirs = _DATE.split(str(left)), _DATE.split(str(right))
        return ours[::2] == theirs[::2] and all(
            one == other or _steps_at(one, self.left) & _steps_at(other, self.right)
            for one, other in zip(ours[1::2], theirs[1::2], strict=True)
        )
