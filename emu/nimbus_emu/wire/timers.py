"""Callbacks on the target's clock."""

import heapq
import itertools
from collections.abc import Callable

NEVER = 2**62


class Timers:
    def __init__(self, now_us: Callable[[], int]) -> None:
        self.now_us = now_us
        self._due: list[tuple[int, int, Callable[[], object]]] = []
        self._order = itertools.count()

    @property
    def next_us(self) -> int:
        return self._due[0][0] if self._due else NEVER

    def call_later(self, delay_us: int, callback: Callable[[], object]) -> None:
        heapq.heappush(self._due, (self.now_us() + delay_us, next(self._order), callback))

    def fire_due(self) -> None:
        while self._due and self._due[0][0] <= self.now_us():
            heapq.heappop(self._due)[2]()
