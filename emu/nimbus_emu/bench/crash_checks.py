"""Tells the crashes that a scenario expects from those that fail it."""

from collections.abc import Iterator
from contextlib import contextmanager

from nimbus_emu.bench.bench import Bench
from nimbus_emu.console.triage import Crash
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expect import ExpectedCrash
from nimbus_emu.language.values import SECOND
from nimbus_emu.targets.base import Capability

# On a busy host, the second core takes this long to add its backtrace.
_PANIC_PAUSE = 2 * SECOND


def _is_expected(crash: Crash, expected: ExpectedCrash) -> bool:
    return crash.kind == expected.kind and expected.task in (None, crash.task)


class CrashChecks:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._monitor = bench, bench.monitor
        self._awaiting = self._judged = 0
        self._noticed_us: dict[int, int] = {}

    @contextmanager
    def awaited(self, is_awaited: bool = True) -> Iterator[None]:
        """Meanwhile `watch` lets crashes pass."""
        self._awaiting += is_awaited
        try:
            yield
        finally:
            self._awaiting -= is_awaited

    def take_new(self) -> list[Crash]:
        """Those that nobody has judged yet, which the caller now does."""
        crashes = self._monitor.crashes
        new, self._judged = crashes[self._judged :], len(crashes)
        return new

    def watch(self) -> None:
        count = len(self._monitor.crashes)
        if count == self._judged or self._awaiting:
            return
        # A panic gets to finish, so that the failure can name its task and show its backtrace.
        is_told = not self._monitor.is_panicking or count > self._judged + 1
        if is_told or self._has_had_its_time():
            for crash in self.take_new():
                if crash.is_fatal:
                    raise CheckFailed(f"unexpected crash: {crash}")

    def _has_had_its_time(self) -> bool:
        target = self._bench.target
        if Capability.VIRTUAL_TIME in self._bench.backend.capabilities:
            return target.is_quiet
        noticed_us = self._noticed_us.setdefault(self._judged, target.now_us)
        return target.now_us - noticed_us > _PANIC_PAUSE

    def has_happened(self, wanted: ExpectedCrash, first: int) -> bool:
        crashes = self._monitor.crashes[first:]
        return any(crash.is_fatal or _is_expected(crash, wanted) for crash in crashes)

    def wait_for_recovery(self, may_stay_down: bool) -> None:
        if may_stay_down and self._monitor.is_looping:
            return
        if not self._bench.wait_until_ready() and not may_stay_down and not self._awaiting:
            raise CheckFailed("the device did not come back after its reset")

    def check(self, wanted: ExpectedCrash, first: int, at: Location) -> None:
        crashes = self._monitor.crashes[first:]
        others = [
            crash
            for crash in crashes
            if crash.is_fatal and crash.kind != "boot_loop" and not _is_expected(crash, wanted)
        ]
        happened = any(_is_expected(crash, wanted) for crash in crashes)
        if not happened or (others and wanted.kind != "boot_loop"):
            actual = ", ".join(dict.fromkeys(map(str, crashes))) or "no crash"
            expected = Crash(wanted.kind, wanted.task)
            raise CheckFailed(
                f"crash is not as expected\nexpected: {expected}\nactual:   {actual}", at
            )
        self.take_new()
