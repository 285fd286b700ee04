"""Keeps two processes that take turns on one core.

Waking an idle core for every turn is slow, most of all in a virtual machine.
"""

import ctypes
import os
from contextlib import suppress


class SameCore:
    """While entered, this thread stays on its core, and the other process joins it there."""

    def __init__(self, other_pid: int) -> None:
        self._other_pid = other_pid
        self._current_core = ctypes.CDLL(None).sched_getcpu
        self._allowed = os.sched_getaffinity(0)
        self._core = -1

    def __enter__(self) -> None:
        # Only speed depends on this, so a host that forbids it is no problem.
        with suppress(OSError, ValueError):
            if (core := self._current_core()) != self._core:
                self._core = core
                os.sched_setaffinity(self._other_pid, {core})
            os.sched_setaffinity(0, {core})

    def __exit__(self, *error: object) -> None:
        with suppress(OSError):
            os.sched_setaffinity(0, self._allowed)
