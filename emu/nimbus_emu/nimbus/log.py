"""The grammar of Nimbus's console: replies, turns, TLS sessions and heap figures."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from nimbus_emu.console import heap_trace
from nimbus_emu.console.heap_trace import HeapTrace
from nimbus_emu.console.monitor import Boot, Line, Monitor
from nimbus_emu.console.triage import start_of_death

READY_LINE = "^READY mode="
_FRAME = re.compile(r"(REPLY|PROMPT BEGIN) len=([0-9]{1,6})")
# A frame is one write, so it takes no longer than its bytes at 115,200 baud, and a host's pause.
_BYTE_US, _PAUSE_US = 87, 2_000_000
_REPLY_HEAD = re.compile(rb"ORCH REPLY \[([^\]]*)\]: ")
_TURN_END = re.compile(r"I \([0-9]+\) agent: turn end chat=(\S+)(?: ref=(\S+))? outcome=(\S+)")
_TURN_BEGIN = re.compile(r"I \([0-9]+\) agent: turn begin chat=(\S+)")
_TLS_OPEN = re.compile(r"I \([0-9]+\) tls: \S+: open, sessions=([0-9]+)")
_RESUMED = re.compile(r"I \([0-9]+\) web: resumed messages=([0-9]+)")
_POLL_FAILED = re.compile(r"W \([0-9]+\) telegram: poll failed")
_RESTART_ASKED = re.compile(r"I \([0-9]+\) device: reboot")
_ECHOES = ("TURN <- ", "TURN busy", "ERR unknown ", "WIFI provisioning ")
# The boot's first figure is left out: it precedes the tasks, and would flatten the rest.
_HAS_FIGURES = re.compile(r"STATUS |I \([0-9]+\) (boot: at rest|agent: turn end|tls:) |.* minheap=")
_FIGURE = re.compile(r" (heap|largest|minheap|sessions)=([0-9]{1,10})\b")


class EndedTurn(NamedTuple):
    outcome: str
    replies: list[str]


@dataclass
class NimbusBoot(Boot):
    # Web messages that it found waiting from before the reset.
    resumed: int = 0
    has_failed_poll: bool = False
    wants_restart: bool = False
    queued: Counter[str] = field(default_factory=Counter)
    ended: dict[str, list[EndedTurn]] = field(default_factory=lambda: defaultdict(list))
    replies: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class NimbusMonitor(Monitor):
    boot: NimbusBoot
    QUOTE_HEADS = (*_ECHOES, "ORCH REPLY", "REPLY len=", "PROMPT BEGIN")

    def __init__(self, ready_line: str = READY_LINE) -> None:
        super().__init__(ready_line)
        self._frame: tuple[bool, int] | None = None
        self._frame_began_us = 0
        self.outcome_of_update: dict[str, str] = {}
        self.syntheses: list[EndedTurn] = []

    def expect_reset(self) -> None:
        super().expect_reset()
        self._frame = None

    def figures_in(self, text: str) -> dict[str, int]:
        found = _FIGURE.findall(text) if _HAS_FIGURES.match(text) else ()
        return {name: int(value) for name, value in found}

    def _new_boot(self) -> NimbusBoot:
        return NimbusBoot()

    def _is_prompt(self, unfinished: str) -> bool:
        return False

    def _is_quoted(self, text: str) -> bool:
        self.boot.queued["serial"] += text.startswith("TURN <- ")
        return text.startswith(_ECHOES)

    def _take_line(self, now_us: int) -> bool:
        return self._take_frame(now_us) if self._frame else super()._take_line(now_us)

    def _take_frame(self, now_us: int) -> bool:
        assert self._frame
        is_reply, length = self._frame
        head = _REPLY_HEAD.match(self._pending) if is_reply else None
        if is_reply and not head:
            self._frame = None if b"\n" in self._pending else self._frame
            return self._frame is None
        start = head.end() if head else 0
        end = self._pending[start + length : start + length + 2]
        is_late = now_us - self._frame_began_us > length * _BYTE_US + _PAUSE_US
        is_suspect = is_late or (len(end) == 2 and end != b"\r\n")
        if is_suspect and self._take_cut_frame(start + length, now_us):
            return True
        if len(end) < 2:
            return False
        body, self._pending = self._pending[: start + length], self._pending[start + length + 2 :]
        self._frame = None
        self.lines.append(Line(now_us, body.decode(errors="replace"), is_quoted=True))
        if head:
            self.boot.replies[head[1].decode()].append(body[start:].decode(errors="replace"))
        return True

    def _take_cut_frame(self, size: int, now_us: int) -> bool:
        """A device that dies in the middle of a frame fills the rest with its panic."""
        # Latin-1 keeps the offsets, and the panic's first line may reach beyond the frame.
        cut = start_of_death(self._pending.decode("latin-1"))
        if cut is None or cut >= size + 2:
            return False
        body, self._pending, self._frame = self._pending[:cut], self._pending[cut:], None
        self.lines.append(Line(now_us, body.decode(errors="replace"), is_quoted=True))
        return True

    def _interpret(self, text: str) -> None:
        if frame := _FRAME.fullmatch(text):
            self._frame = frame[1] == "REPLY", int(frame[2])
            self._frame_began_us = self.lines[-1].time_us
        elif begun := _TURN_BEGIN.match(text):
            # What came between turns was a sub-agent's result.
            self.boot.replies.pop(begun[1], None)
        elif ended := _TURN_END.match(text):
            chat, update, outcome = ended.groups()
            replies = self.boot.replies.pop(chat, [])
            if update == "synthesis":
                self.syntheses.append(EndedTurn(outcome, replies))
            elif update:
                self.outcome_of_update[update] = outcome
            else:
                self.boot.ended[chat].append(EndedTurn(outcome, replies))
        elif resumed := _RESUMED.match(text):
            self.boot.queued["web"] = self.boot.resumed = int(resumed[1])
        elif _RESTART_ASKED.fullmatch(text):
            self.boot.wants_restart = True
        elif _POLL_FAILED.match(text):
            self.boot.has_failed_poll = True
        elif opened := _TLS_OPEN.match(text):
            self.most_tls_sessions = max(self.most_tls_sessions, int(opened[1]))
        figures = self.figures_in(text) if "heap=" in text else {}
        for name in figures.keys() & {"heap", "minheap"}:
            self._note_lowest_heap(figures[name])
        super()._interpret(text)


def trace_heap(lines: Sequence[Line], end_us: int) -> HeapTrace:
    return heap_trace.trace_heap(lines, end_us, NimbusMonitor().figures_in)
