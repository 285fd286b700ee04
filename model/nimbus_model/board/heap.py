"""A bounded first-fit heap with `native`'s block overhead. It holds no data, only addresses."""

from bisect import insort
from collections.abc import Callable
from typing import NamedTuple

_HEADER = 8
_ALIGNMENT = 16


class Block(NamedTuple):
    start: int
    size: int


class Heap:
    def __init__(self, size: int, on_refusal: Callable[[int], None] = lambda size: None) -> None:
        self.total = self.free = self.lowest_free = size // _ALIGNMENT * _ALIGNMENT
        self._gaps = [Block(0, self.total)]
        self._on_refusal = on_refusal
        self.lowest_largest_block = self.largest_block

    @property
    def largest_block(self) -> int:
        widest = max((gap.size for gap in self._gaps), default=0)
        return max(min(widest, self.free // _ALIGNMENT * _ALIGNMENT) - _HEADER, 0)

    def allocate(self, size: int) -> Block | None:
        block = self._take(size)
        if not block:
            self._on_refusal(size)
        return block

    def _take(self, size: int) -> Block | None:
        size = -(-(size + _HEADER) // _ALIGNMENT) * _ALIGNMENT
        for index, gap in enumerate(self._gaps):
            if size <= min(gap.size, self.free):
                rest = Block(gap.start + size, gap.size - size)
                self._gaps[index : index + 1] = [rest] if rest.size else []
                self._set_free(self.free - size)
                return Block(gap.start, size)
        return None

    def release(self, block: Block) -> None:
        self.free += block.size
        insort(self._gaps, block)
        merged = self._gaps[:1]
        for gap in self._gaps[1:]:
            last = merged[-1]
            if last.start + last.size == gap.start:
                merged[-1] = Block(last.start, last.size + gap.size)
            else:
                merged.append(gap)
        self._gaps = merged

    def withhold(self, size: int) -> None:
        """Take exactly this much for good, overhead included."""
        target = max(self.free - size, 0)
        while self.free - target >= _ALIGNMENT:
            wanted = (self.free - target) // _ALIGNMENT * _ALIGNMENT - _HEADER
            if not self._take(min(wanted, self.largest_block)):
                break
        self._set_free(target)

    def restart_lowest_free(self) -> None:
        self.lowest_free, self.lowest_largest_block = self.free, self.largest_block

    def _set_free(self, free: int) -> None:
        self.free = free
        self.lowest_free = min(self.lowest_free, free)
        self.lowest_largest_block = min(self.lowest_largest_block, self.largest_block)
