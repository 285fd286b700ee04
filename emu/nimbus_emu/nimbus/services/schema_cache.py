"""Remembers what was worked out from a schema, which a device sends again with every turn."""

from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

Outcome = TypeVar("Outcome")


def once_for_each_schema(work: Callable[[Any], Outcome]) -> Callable[[Any], Outcome]:
    known: deque[tuple[Any, Outcome]] = deque(maxlen=64)

    def remembered(schema: Any) -> Outcome:
        # Comparing is many times quicker than writing it out as a key.
        for earlier, outcome in known:
            if earlier == schema:
                return outcome
        known.appendleft((schema, work(schema)))
        return known[0][1]

    return remembered
