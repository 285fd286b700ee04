"""Counts writes and allocations, and makes the one fail that the harness has chosen.

The counts live in a file that the POSIX port maps too, so they outlast a reset.
"""

import ctypes
import mmap
import tempfile
from pathlib import Path

WRITE = "write"
BLOCKED_PORTS_MAX = 8


class PowerLost(Exception):
    """Ends a boot in the middle of a write."""


class _Counter(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char * 32),
        ("count", ctypes.c_int64),
        ("trips_at", ctypes.c_int64),
    )


class _BlockedPort(ctypes.Structure):
    _fields_ = (("port", ctypes.c_int32), ("blockage", ctypes.c_int32))


class Counters(ctypes.Structure):
    _fields_ = (
        ("blocked", _BlockedPort * BLOCKED_PORTS_MAX),
        ("is_power_lost", ctypes.c_int64),
        ("failed_bytes", ctypes.c_int64),
        ("medium", ctypes.c_char * 16),
        ("counters", _Counter * 16),
    )


class Tripwire:
    def __init__(self, is_shared: bool = False) -> None:
        self.path: Path | None = None
        self._state = Counters()
        if is_shared:
            self._file = tempfile.NamedTemporaryFile(prefix="nimbus-emu-")  # noqa: SIM115
            self._file.truncate(ctypes.sizeof(Counters))
            self.path = Path(self._file.name)
            self._mapped = mmap.mmap(self._file.fileno(), 0)
            self._state = Counters.from_buffer(self._mapped)

    def close(self) -> None:
        if self.path:
            # A mapping cannot close while a view of it exists.
            self._state = Counters()
            self._mapped.close()
            self._file.close()

    def arm(self, counter: str = WRITE, number: int = 0) -> None:
        """Counts from zero again. A counter is `write`, a task, or a task and `.tls`."""
        kept = Counters.blocked.size
        ctypes.memset(ctypes.addressof(self._state) + kept, 0, ctypes.sizeof(Counters) - kept)
        self._state.counters[0] = _Counter(counter.encode(), 0, number)

    def block(self, port: int, route: str) -> None:
        """Tells the POSIX port what a connect meets."""
        others = [(each.port, each.blockage) for each in self._state.blocked if each.port != port]
        wanted = [*others, (port, {"refused": 1, "silent": 2}.get(route, 0))]
        self._state.blocked = tuple(entry for entry in wanted if entry[1])

    def counts(self) -> dict[str, int]:
        return {each.name.decode(): each.count for each in self._state.counters if each.count}

    @property
    def is_waiting(self) -> bool:
        return bool(self._state.counters[0].count < self._state.counters[0].trips_at)

    @property
    def victim(self) -> str:
        """What was made to fail, if anything."""
        if self._state.medium:
            return str(self._state.medium.decode())
        counter = self._state.counters[0]
        return f"{self._state.failed_bytes} bytes" if 0 < counter.trips_at <= counter.count else ""

    def take_power_loss(self) -> bool:
        was_lost, self._state.is_power_lost = self._state.is_power_lost, 0
        return bool(was_lost)

    def part_written(self, medium: str, data: bytes) -> bytes:
        """All of `data`, or the half that a cut lets through. Call `check_power` afterwards."""
        if self._state.is_power_lost:
            return b""
        counter = self._state.counters[0]
        counter.count += counter.name == WRITE.encode()
        if not counter.count or counter.count != counter.trips_at:
            return data
        self._state.is_power_lost, self._state.medium = 1, medium.encode()
        return data[: len(data) // 2]

    def count_atomic_write(self, medium: str) -> None:
        self.part_written(medium, b"")
        self.check_power()

    def check_power(self) -> None:
        if self._state.is_power_lost:
            raise PowerLost
