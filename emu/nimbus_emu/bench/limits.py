"""Holds a device to a scenario's `limits`, by what it reports on its serial port."""

from dataclasses import dataclass

from nimbus_emu.bench.bench import Bench
from nimbus_emu.console.monitor import Boot
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.document import Limits

_STACK = "stack."
_FREE_BYTES = {"internal": "heap", "psram": "psram"}


def _broken(key: str, headline: str, expected: str, actual: object) -> CheckFailed:
    return CheckFailed(
        f"{headline} {key}\nexpected: {expected}\nactual:   {actual}", ("limits", key)
    )


class _Status:
    def __init__(self, figures: dict[str, int]) -> None:
        self.figures = figures

    def figure(self, name: str, key: str) -> int:
        if name not in self.figures:
            message = f"{key} cannot be checked: the firmware reports no `{name}=`"
            raise CheckFailed(message, ("limits", key))
        return self.figures[name]


@dataclass
class _Turns:
    """The device after the first and the latest turn of one boot."""

    boot: Boot
    first: _Status
    last: _Status
    count: int = 1


class LimitChecks:
    def __init__(self, bench: Bench, limits: Limits) -> None:
        self._bench, self._limits, self._monitor = bench, limits, bench.monitor
        self._asks_status = bool(limits.model_dump(exclude_none=True).keys() - {"tls_sessions"})
        self._turns: list[_Turns] = []

    def check(self, after_turn: bool = False) -> None:
        """Called after every step, because a reset clears the firmware's records."""
        if self._asks_status and self._monitor.boot.is_ready:
            notes_turn = after_turn and self._limits.heap_growth is not None
            if notes_turn:
                # What the firmware still holds for work in hand is not lost.
                self._bench.wait_for_upkeep()
            status = _Status(self._bench.firmware.read_figures())
            if notes_turn:
                self._note_turn(status)
            self._check_largest_block(status)
            self._check_stacks(status)
            self._check_watchdog_gap(status)
        self._check_heap_floor()
        self._check_tls_sessions()

    def finish(self) -> None:
        self._check_tls_sessions()
        self._check_heap_growth()
        if self._limits.heap_floor is not None and self._monitor.lowest_heap is None:
            message = "heap_floor cannot be checked: the firmware never printed its heap"
            raise CheckFailed(message, ("limits", "heap_floor"))

    def _note_turn(self, status: _Status) -> None:
        if self._turns and self._turns[-1].boot is self._monitor.boot:
            self._turns[-1].last = status
            self._turns[-1].count += 1
        else:
            self._turns.append(_Turns(self._monitor.boot, status, status))

    def _check_heap_floor(self) -> None:
        floor, lowest = self._limits.heap_floor, self._monitor.lowest_heap
        if floor is not None and lowest is not None and lowest < floor:
            raise _broken("heap_floor", "the free heap fell below", f"at least {floor}", lowest)

    def _check_largest_block(self, status: _Status) -> None:
        key, floor = "largest_block", self._limits.largest_block
        if floor is not None and (lowest := status.figure("minlargest", key)) < floor:
            raise _broken(key, "the largest free block fell below", f"at least {floor}", lowest)

    def _check_stacks(self, status: _Status) -> None:
        key, floor = "stack_headroom", self._limits.stack_headroom
        if floor is None:
            return
        names = [name for name in status.figures if name.startswith(_STACK)] or [f"{_STACK}TASK"]
        left, name = min((status.figure(name, key), name) for name in names)
        if left < floor:
            headline = f"the free stack of {name.removeprefix(_STACK)} fell below"
            raise _broken(key, headline, f"at least {floor}", left)

    def _check_watchdog_gap(self, status: _Status) -> None:
        key, most_us = "watchdog_gap", self._limits.watchdog_gap
        if most_us is not None and (gap_ms := status.figure("wdtgap", key)) * 1000 > most_us:
            headline = "the watchdog went unfed for longer than"
            raise _broken(key, headline, f"at most {most_us // 1000} ms", f"{gap_ms} ms")

    def _check_tls_sessions(self) -> None:
        most, peak = self._limits.tls_sessions, self._monitor.most_tls_sessions
        if most is not None and peak > most:
            headline = "more sessions were open at once than"
            raise _broken("tls_sessions", headline, f"at most {most}", peak)

    def _check_heap_growth(self) -> None:
        key, allowed = "heap_growth", self._limits.heap_growth
        if allowed is None:
            return
        repeated = [turns for turns in self._turns if turns.count > 1]
        if not repeated:
            raise CheckFailed(f"{key} needs two turns with no reset between them", ("limits", key))
        for turns in repeated:
            for heap, most in allowed.model_dump(exclude_none=True).items():
                name = _FREE_BYTES[heap]
                if (lost := turns.first.figure(name, key) - turns.last.figure(name, key)) > most:
                    actual = f"{lost} between the first and the last of {turns.count} turns"
                    raise _broken(key, f"the {heap} heap lost more than", f"at most {most}", actual)
