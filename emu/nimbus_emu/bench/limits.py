"""Holds a device to a scenario's `limits`, by what it reports on its serial port."""

from dataclasses import dataclass

from nimbus_emu.bench.bench import Bench
from nimbus_emu.console.monitor import Boot
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.document import Limits
from nimbus_emu.targets.base import Capability

_STACK = "stack."
# docs/reference/trust.md compares the lowest heap of the emulated targets with the image's.
_CHIP_MARGIN = 2048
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
class _Stretch:
    """The device after the first and the latest turn of one boot, or around a time at rest."""

    boot: Boot
    first: _Status
    last: _Status
    turns: int
    has_idled: bool = False


class LimitChecks:
    def __init__(self, bench: Bench, limits: Limits) -> None:
        self._bench, self._limits, self._monitor = bench, limits, bench.monitor
        self._asks_status = bool(limits.model_dump(exclude_none=True).keys() - {"tls_sessions"})
        self._stretches: list[_Stretch] = []
        # A scenario that expects a crash may well run out of memory on the way.
        self.has_expected_trouble = False
        if self._asks_status:
            bench.before_reboot = self._take_last_figures

    def check(self, after_turn: bool = False, after_idling: bool = False) -> None:
        """Called after every step, because a reset clears the firmware's records."""
        if after_idling and self._measures_idling() and (stretch := self._current_stretch()):
            stretch.last, stretch.has_idled = self._at_rest(), True
            self._check_status(stretch.last)
        elif self._asks_status and self._monitor.boot.is_ready:
            notes_turn = after_turn and self._limits.heap_growth is not None
            status = self._at_rest() if notes_turn else _Status(self._bench.firmware.read_figures())
            if notes_turn:
                self._note_turn(status)
            self._check_status(status)
        self.check_what_was_printed()

    def check_what_was_printed(self) -> None:
        """For a step that must find the console as it left it."""
        self._check_heap_floor()
        self._check_tls_sessions()

    def check_at_the_end(self) -> None:
        if Capability.FIGURES in self._bench.backend.capabilities:
            self._check_status(_Status(self._bench.firmware.read_figures()))

    def before_idling(self) -> None:
        if self._measures_idling() and not self._current_stretch():
            status = self._at_rest()
            self._stretches.append(_Stretch(self._monitor.boot, status, status, turns=0))

    def after_idling(self) -> None:
        if self._measures_idling() and (stretch := self._current_stretch()):
            stretch.last, stretch.has_idled = self._at_rest(), True

    def finish(self) -> None:
        self.check_what_was_printed()
        self._check_heap_growth()
        lowest, usual = self._monitor.lowest_heap, self._bench.firmware.HEAP_FLOOR
        if self._limits.heap_floor is not None and lowest is None:
            message = "heap_floor cannot be checked: the firmware never printed its heap"
            raise CheckFailed(message, ("limits", "heap_floor"))
        is_usual = self._limits.heap_floor is None and not self.has_expected_trouble
        if is_usual and lowest is not None and lowest < usual:
            advice = "If that is intended, set a lower `limits.heap_floor`."
            raise CheckFailed(
                f"only {lowest} bytes of the heap were left\n{advice}", ("limits", "heap_floor")
            )

    def doubt(self) -> str | None:
        """About a floor that holds here, and may not on the chip."""
        floor, lowest = self._limits.heap_floor, self._monitor.lowest_heap
        is_estimate = Capability.EXACT_HEAP in self._bench.backend.capabilities
        if not (is_estimate and floor and lowest) or lowest - floor >= _CHIP_MARGIN:
            return None
        return (
            f"heap_floor holds by only {lowest - floor:,} bytes, and the chip's heap can be lower "
            "by more; if this target's own figure is meant, add `requires: [exact_heap]`"
        )

    def _measures_idling(self) -> bool:
        return self._limits.heap_growth is not None and self._monitor.boot.is_ready

    def _at_rest(self) -> _Status:
        # What the firmware still holds for work in hand is not lost.
        self._bench.wait_for_upkeep()
        return _Status(self._bench.firmware.read_figures())

    def _take_last_figures(self) -> None:
        if self._monitor.boot.is_ready and (figures := self._bench.firmware.glance_at_figures()):
            self._check_status(_Status(figures))

    def _check_status(self, status: _Status) -> None:
        self._check_largest_block(status)
        self._check_stacks(status)
        self._check_watchdog_gap(status)

    def _current_stretch(self) -> _Stretch | None:
        return next(
            (each for each in self._stretches[-1:] if each.boot is self._monitor.boot), None
        )

    def _note_turn(self, status: _Status) -> None:
        # The first turn sets up what later ones use again, so a stretch starts after it.
        if (stretch := self._current_stretch()) and stretch.turns:
            stretch.last, stretch.turns = status, stretch.turns + 1
        else:
            self._stretches.append(_Stretch(self._monitor.boot, status, status, turns=1))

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
        measured = [each for each in self._stretches if each.turns > 1 or each.has_idled]
        if not measured:
            need = "two turns with no reset between them, or a `wait`"
            raise CheckFailed(f"{key} needs {need}", ("limits", key))
        for each in measured:
            for heap, most in allowed.model_dump(exclude_none=True).items():
                name = _FREE_BYTES[heap]
                if (lost := each.first.figure(name, key) - each.last.figure(name, key)) > most:
                    span = f"between the first and the last of {each.turns} turns"
                    actual = f"{lost} {span if each.turns > 1 else 'while the device was idle'}"
                    raise _broken(key, f"the {heap} heap lost more than", f"at most {most}", actual)
