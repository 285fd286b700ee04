"""Counts writes, storage calls and allocations, and fails the one that the harness has chosen.

The counts live in a file that the POSIX port maps too, so they outlast a reset.
"""

import ctypes
import mmap
import sys
import tempfile
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from traceback import walk_stack
from typing import NamedTuple

WRITE, REQUEST, SCHEDULE = "write", "request", "schedule"
STORAGE = ("card", "flash", "nvs")
BLOCKED_PORTS_MAX = 8

# A call stack, innermost first: addresses in the program, or on the model places in its source.
Site = tuple[int | str, ...]


class Event(NamedTuple):
    counter: str
    # Counted from the last `arm`.
    number: int
    site: Site


class Note(NamedTuple):
    """What the POSIX port says of a task, a lock or a heap."""

    kind: str
    words: list[str]
    site: Site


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
        # An older port knows only the first 16 counters, and none of the later fields.
        ("counters", _Counter * 128),
        ("stays", ctypes.c_int64),
        ("is_tracing", ctypes.c_int64),
        ("schedule_seed", ctypes.c_int64),
        ("watches_locks", ctypes.c_int64),
        ("link_down_reason", ctypes.c_int64),
    )


def _model_site() -> Site:
    frames = walk_stack(sys._getframe(2))
    return tuple(
        f"{frame.f_code.co_qualname} at {frame.f_code.co_filename}:{line}" for frame, line in frames
    )


class Tripwire:
    def __init__(self, is_shared: bool = False) -> None:
        self.path: Path | None = None
        self.trace_path: Path | None = None
        self._state = Counters()
        if is_shared:
            self._file = tempfile.NamedTemporaryFile(prefix="nimbus-emu-")  # noqa: SIM115
            self._trace = tempfile.NamedTemporaryFile(prefix="nimbus-emu-")  # noqa: SIM115
            self._file.truncate(ctypes.sizeof(Counters))
            self.path, self.trace_path = Path(self._file.name), Path(self._trace.name)
            self._mapped = mmap.mmap(self._file.fileno(), 0)
            self._state = Counters.from_buffer(self._mapped)
        self._counters: dict[str, _Counter] = {}
        self._counts_when_armed: dict[str, int] = {}
        # Each is a counter with the count at which it trips.
        self._armed, self._cut_at = (WRITE, 0), 0
        self._events: list[Event] = []
        self._notes: list[Note] = []
        self._sites: dict[bytes, Site] = {b"0": ()}

    def close(self) -> None:
        if self.path:
            # A mapping cannot close while a view of it exists.
            self._state, self._counters = Counters(), {}
            self._mapped.close()
            self._file.close()
            self._trace.close()

    def saved(self) -> Callable[[], object]:
        """Returns the function that undoes what a forked process does to the shared counts."""
        self._read_trace()
        copy = bytes(self._state)

        def restore() -> None:
            ctypes.memmove(ctypes.addressof(self._state), copy, len(copy))
            if self.trace_path:
                self._trace.truncate(0)

        return restore

    def arm(self, counter: str = WRITE, number: int = 0, stays: bool = False) -> None:
        """Counts from zero again. A counter is `write`, a storage, a task, or a task and `.tls`."""
        state = self._state
        self._counter(self._armed[0]).trips_at = 0
        self._counts_when_armed = self.totals()
        self._armed = counter, number and self._counter(counter).count + number
        self._counter(counter).trips_at = self._armed[1]
        state.stays, state.failed_bytes, state.medium = stays, 0, b""
        self._choose_next_cut()

    def cut_power_at(self, number: int) -> None:
        """A scenario's own cut, which a sweep's fault leaves in place."""
        self._cut_at = self._counter(WRITE).count + number
        self._choose_next_cut()

    def cancel_cut(self) -> None:
        self._cut_at = 0
        self._choose_next_cut()

    @property
    def link_down_reason(self) -> int:
        """ESP-IDF's code for why Wi-Fi is down, or 0."""
        return int(self._state.link_down_reason)

    @link_down_reason.setter
    def link_down_reason(self, reason: int) -> None:
        self._state.link_down_reason = reason

    def block(self, port: int, route: str) -> None:
        """Tells the POSIX port what a connect meets."""
        others = [(each.port, each.blockage) for each in self._state.blocked if each.port != port]
        wanted = [*others, (port, {"refused": 1, "silent": 2}.get(route, 0))]
        self._state.blocked = tuple(entry for entry in wanted if entry[1])

    def counts(self) -> dict[str, int]:
        since = {
            name: total - self._counts_when_armed.get(name, 0)
            for name, total in self.totals().items()
        }
        return {name: count for name, count in since.items() if count}

    def stop_tracing(self) -> None:
        self._state.is_tracing = 0

    def take_events(self) -> list[Event]:
        """What has been counted since the last call. The first call starts the trace."""
        self._state.is_tracing = 1
        self._read_trace()
        events, self._events = self._events, []
        return events

    def take_notes(self) -> list[Note]:
        self._read_trace()
        notes, self._notes = self._notes, []
        return notes

    def watch_locks(self) -> None:
        self._state.watches_locks = 1

    def schedule(self, seed: int) -> None:
        """0 is the usual order of the tasks."""
        self._state.schedule_seed = seed

    @property
    def is_cut_due(self) -> bool:
        """Whether the scenario's own cut is yet to come."""
        return bool(self._counter(WRITE).count < self._cut_at)

    @property
    def is_waiting(self) -> bool:
        """Whether that, or what `arm` asked for, is yet to come."""
        name, trips_at = self._armed
        return self.is_cut_due or bool(self._counter(name).count < trips_at)

    @property
    def victim(self) -> str:
        """What `arm` has made fail, if anything."""
        name, trips_at = self._armed
        if not 0 < trips_at <= self._counter(name).count:
            return ""
        is_allocation = name not in (WRITE, *STORAGE)
        return f"{self._state.failed_bytes} bytes" if is_allocation else self._state.medium.decode()

    def take_power_loss(self) -> bool:
        was_lost, self._state.is_power_lost = self._state.is_power_lost, 0
        self._choose_next_cut()
        return bool(was_lost)

    def part_written(self, medium: str, data: bytes) -> bytes:
        """All of `data`, or the half that a cut lets through. Call `check_power` afterwards."""
        if self._state.is_power_lost:
            return b""
        if not self.trips(WRITE):
            return data
        self._state.is_power_lost, self._state.medium = 1, medium.encode()
        return data[: len(data) // 2]

    def count_atomic_write(self, medium: str) -> None:
        self.part_written(medium, b"")
        self.check_power()

    def check_power(self) -> None:
        if self._state.is_power_lost:
            raise PowerLost

    def storage_fails(self, counter: str, call: str) -> bool:
        if fails := self.trips(counter):
            self._state.medium = self._state.medium or call.encode()
        return fails

    def trips(self, name: str) -> bool:
        counter = self._counter(name)
        counter.count = count = counter.count + 1
        if self._state.is_tracing:
            self._events.append(self._event(name, count, _model_site()))
        return bool(
            count == counter.trips_at or (self._state.stays and 0 < counter.trips_at < count)
        )

    def _counter(self, name: str) -> _Counter:
        if name not in self._counters:
            key = name.encode()
            self._counters[name] = next(
                each for each in self._state.counters if each.name in (key, b"")
            )
            self._counters[name].name = key
        return self._counters[name]

    def totals(self) -> dict[str, int]:
        named = takewhile(lambda each: each.name, self._state.counters)
        return {each.name.decode(): each.count for each in named}

    def _event(self, counter: str, total: int, site: Site) -> Event:
        return Event(counter, total - self._counts_when_armed.get(counter, 0), site)

    def _choose_next_cut(self) -> None:
        writes, (name, trips_at) = self._counter(WRITE), self._armed
        planned = (self._cut_at, trips_at * (name == WRITE))
        writes.trips_at = min((at for at in planned if at > writes.count), default=0)

    def _read_trace(self) -> None:
        if not self.trace_path:
            return
        self._trace.seek(0)
        lines = self._trace.read().splitlines()
        self._trace.truncate(0)
        for line in lines:
            if line.startswith(b"!"):
                kind, *words, site = line[1:].decode(errors="replace").split("\t")
                self._notes.append(Note(kind, words, self._sites[site.encode()]))
            elif line.startswith(b"site "):
                _, name, *addresses = line.split()
                self._sites[name] = tuple(map(int, addresses))
            else:
                counter, total, name = line.rsplit(b" ", 2)
                self._events.append(self._event(counter.decode(), int(total), self._sites[name]))
