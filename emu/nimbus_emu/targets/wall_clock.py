"""Time for targets that run whether or not the harness is looking."""

import time
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from nimbus_emu.targets.base import Target

_QUIET_US = 100_000
_SHORTEST_POLL_S = 0.002
_LONGEST_POLL_S = 0.02


class WallClockTarget(Target):
    _origin_ns: int | None = None
    _last_activity_us = 0

    @property
    def now_us(self) -> int:
        self._origin_ns = self._origin_ns or time.monotonic_ns()
        return (time.monotonic_ns() - self._origin_ns) // 1000

    @property
    def is_quiet(self) -> bool:
        return self.now_us - self._last_activity_us > _QUIET_US

    @contextmanager
    def time_standing_still(self) -> Iterator[None]:
        before_us = self.now_us
        yield
        self._origin_ns = time.monotonic_ns() - before_us * 1000

    def advance(self, until_us: int) -> None:
        wanted_s = (until_us - self.now_us) / 1e6
        if data := self._read_serial(max(_SHORTEST_POLL_S, min(wanted_s, _LONGEST_POLL_S))):
            self._last_activity_us = self.now_us
            self.on_serial(data)

    def write_serial(self, data: bytes) -> None:
        self._last_activity_us = self.now_us
        self._write_serial(data)

    @abstractmethod
    def _read_serial(self, timeout_s: float) -> bytes:
        """Also serves the target's connections. It sleeps, and never spins."""

    @abstractmethod
    def _write_serial(self, data: bytes) -> None: ...
