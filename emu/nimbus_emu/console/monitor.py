"""Reads a device's serial output into lines, boots, crashes and heap figures."""

import re
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from nimbus_emu.console.patterns import UserPattern
from nimbus_emu.console.reset_reasons import ResetCause, reset_cause
from nimbus_emu.console.triage import RESET_BANNER, Crash, Triage

_BOOT_LOOP_RESETS = 4
_LINE_MAX = 1_000_000
_LINES_REMEMBERED = 5000
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LOG_LINE = re.compile(r"[EWIDV] \([0-9]+\) ")


def plain(raw: bytes) -> str:
    return _COLOUR.sub("", raw.decode(errors="replace")).rstrip("\r")


class Line(NamedTuple):
    time_us: int
    text: str
    # Someone's own words, which say nothing about the device however they read.
    is_quoted: bool

    @property
    def is_log(self) -> bool:
        return not self.is_quoted and bool(_LOG_LINE.match(self.text))


_FORGOTTEN = Line(0, "", is_quoted=True)


@dataclass
class Boot:
    """What the device has reported since its last reset."""

    is_ready: bool = False


class Monitor:
    """Knows what the chip and ESP-IDF print. A subclass adds a firmware's own lines."""

    # The firmware's own words at the start of a line that goes on with someone else's.
    QUOTE_HEADS: ClassVar[tuple[str, ...]] = ()

    def __init__(self, ready_line: str, restart_line: str = "^REBOOTING$") -> None:
        self._ready_line, self._restart_line = map(self._compile, (ready_line, restart_line))
        self._triage = Triage()
        self._pending = b""
        self._is_reset_due = False
        self._resets_since_ready = self._lines_sifted = 0
        self.lines: list[Line] = []
        self.boot = self._new_boot()
        self.lowest_heap: int | None = None
        self.most_tls_sessions = self.boot_count = 0

    @property
    def crashes(self) -> list[Crash]:
        return self._triage.crashes

    @property
    def is_panicking(self) -> bool:
        return self._triage.panic is not None

    @property
    def is_looping(self) -> bool:
        return self._resets_since_ready >= _BOOT_LOOP_RESETS

    @property
    def unfinished_line(self) -> bytes:
        return self._pending

    def allow_reset(self) -> None:
        """The harness has asked for a restart."""
        self._is_reset_due = True

    def note_sent(self, line: str) -> None:
        """For a console that echoes."""

    def said_since(self, index: int) -> list[Line]:
        """Without the console's echoes of what it was sent."""
        return self.lines[index:]

    def text_since(self, index: int) -> str:
        return "".join(line.text + "\n" for line in self.lines[index:] if line is not _FORGOTTEN)

    def forget_old_lines(self) -> None:
        """For a very long run. Every line keeps its index, and boots and warnings stay."""
        for index in range(self._lines_sifted, len(self.lines) - _LINES_REMEMBERED):
            line, self._lines_sifted = self.lines[index], index + 1
            is_telling = line.is_log and (line.text[0] in "EW" or " boot: " in line.text)
            if not is_telling and not self._ready_line.search(line.text):
                self.lines[index] = _FORGOTTEN

    def expect_reset(self) -> None:
        """The harness has cut the power."""
        self._pending, self._is_reset_due, self.boot = b"", True, self._new_boot()

    def feed(self, data: bytes, now_us: int) -> None:
        self._pending += data
        while self._take_line(now_us):
            pass
        if not self.boot.is_ready and self._is_prompt(self._pending.decode(errors="replace")):
            self._note_ready()

    def figures_in(self, text: str) -> dict[str, int]:
        """What a line says of the heap, by names such as `heap`, `minheap` and `largest`."""
        return {}

    def _compile(self, pattern: str) -> re.Pattern[str] | UserPattern:
        return re.compile(pattern)

    def _new_boot(self) -> Boot:
        return Boot()

    def _is_prompt(self, unfinished: str) -> bool:
        """A firmware may signal that it is ready with a prompt, which has no line end."""
        return bool(self._ready_line.search(unfinished))

    def _is_quoted(self, text: str) -> bool:
        return False

    def _note_ready(self) -> None:
        self.boot.is_ready, self._is_reset_due, self._resets_since_ready = True, False, 0

    def _take_line(self, now_us: int) -> bool:
        raw, newline, rest = self._pending.partition(b"\n")
        if not newline and len(raw) < _LINE_MAX:
            return False
        self._pending = rest
        text = plain(raw)
        self.lines.append(Line(now_us, text, self._is_quoted(text)))
        if not self.lines[-1].is_quoted:
            self._interpret(text)
        return True

    def _interpret(self, text: str) -> None:
        if RESET_BANNER.search(text):
            self._note_reset(text)
        elif self._restart_line.search(text):
            self._is_reset_due, self.boot.is_ready = True, False
        elif not self.boot.is_ready and self._ready_line.search(text):
            self._note_ready()
        self._triage.feed(text)

    def _note_lowest_heap(self, figure: int) -> None:
        self.lowest_heap = figure if self.lowest_heap is None else min(figure, self.lowest_heap)

    def _note_reset(self, banner: str) -> None:
        self.boot_count += 1
        if not self._is_reset_due:
            self._resets_since_ready += 1
            if not self.is_panicking:
                is_brownout = reset_cause(banner) is ResetCause.SUPPLY
                self.crashes.append(Crash("brownout" if is_brownout else "reset"))
            if self._resets_since_ready == _BOOT_LOOP_RESETS:
                self.crashes.append(Crash("boot_loop"))
        self._is_reset_due, self.boot = False, self._new_boot()
