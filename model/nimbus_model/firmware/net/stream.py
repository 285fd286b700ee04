"""A two-way byte stream that never blocks."""

from typing import Protocol

from nimbus_model.board.kernel import Kernel


class Deadline:
    def __init__(self, kernel: Kernel, from_now_ms: int = 0) -> None:
        self._kernel = kernel
        self._at_ms = kernel.uptime_ms + from_now_ms

    @property
    def left_ms(self) -> int:
        return self._at_ms - self._kernel.uptime_ms

    @property
    def passed(self) -> bool:
        return self.left_ms <= 0


class Stream(Protocol):
    def is_readable(self) -> bool: ...

    def read(self) -> bytes | None:
        """What has arrived, or None after the end."""

    def write(self, data: bytes) -> bool: ...

    def close(self) -> None: ...
