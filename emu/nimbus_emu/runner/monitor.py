"""Reads the device's serial output: lines, replies, boots, crashes and heap figures."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from nimbus_emu.faults.triage import RESET_BANNER, Crash, Triage
from nimbus_emu.targets.base import Dialect

_BOOT_LOOP_RESETS = 4
_FRAME_MAX = 1_000_000
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LOG_LINE = re.compile(r"[EWIDV] \([0-9]+\) ")
_FRAME = re.compile(r"(REPLY|PROMPT BEGIN) len=([0-9]{1,6})")
_REPLY_HEAD = re.compile(rb"ORCH REPLY \[([^\]]*)\]: ")
_TURN_END = re.compile(r"I \([0-9]+\) agent: turn end chat=(\S+)(?: ref=(\S+))? outcome=(\S+)")
_TURN_BEGIN = re.compile(r"I \([0-9]+\) agent: turn begin chat=(\S+)")
_LOWEST_HEAP = re.compile(r"\bminheap=([0-9]+)")
_TLS_OPEN = re.compile(r"I \([0-9]+\) tls: \S+: open, sessions=([0-9]+)")
_RESUMED = re.compile(r"I \([0-9]+\) web: resumed messages=([0-9]+)")
_POLL_FAILED = re.compile(r"W \([0-9]+\) telegram: poll failed")
_ECHOES = ("TURN <- ", "TURN busy", "ERR unknown ", "WIFI provisioning ")


class Line(NamedTuple):
    time_us: int
    text: str
    # Someone's own words, which say nothing about the device however they read.
    is_quoted: bool

    @property
    def is_log(self) -> bool:
        return not self.is_quoted and bool(_LOG_LINE.match(self.text))


class EndedTurn(NamedTuple):
    outcome: str
    replies: list[str]


@dataclass
class Boot:
    """What the device has reported since its last reset."""

    is_ready: bool = False
    # Web messages that it found waiting from before the reset.
    resumed: int = 0
    has_failed_poll: bool = False
    queued: Counter[str] = field(default_factory=Counter)
    ended: dict[str, list[EndedTurn]] = field(default_factory=lambda: defaultdict(list))
    replies: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class Monitor:
    def __init__(self, ready_line: str = Dialect.ready) -> None:
        self._ready_line = re.compile(ready_line)
        self._triage = Triage()
        self._pending = b""
        self._frame: tuple[bool, int] | None = None
        self._is_reset_due = False
        self._resets_since_ready = 0
        self.lines: list[Line] = []
        self.boot = Boot()
        self.outcome_of_update: dict[str, str] = {}
        self.syntheses: list[EndedTurn] = []
        self.lowest_heap: int | None = None
        self.most_tls_sessions = 0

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

    def text_since(self, index: int) -> str:
        return "".join(line.text + "\n" for line in self.lines[index:])

    def expect_reset(self) -> None:
        """The harness has cut the power."""
        self._pending, self._frame, self._is_reset_due, self.boot = b"", None, True, Boot()

    def feed(self, data: bytes, now_us: int) -> None:
        self._pending += data
        while self._take_frame(now_us) if self._frame else self._take_line(now_us):
            pass
        # Other firmware may signal that it is ready with a prompt, which has no line end.
        is_awaited = not self.boot.is_ready and self._ready_line.pattern != Dialect.ready
        if is_awaited and self._ready_line.search(self._pending.decode(errors="replace")):
            self._note_ready()

    def _note_ready(self) -> None:
        self.boot.is_ready, self._is_reset_due, self._resets_since_ready = True, False, 0

    def _take_frame(self, now_us: int) -> bool:
        assert self._frame
        is_reply, length = self._frame
        head = _REPLY_HEAD.match(self._pending) if is_reply else None
        if is_reply and not head:
            self._frame = None if b"\n" in self._pending else self._frame
            return self._frame is None
        start = head.end() if head else 0
        if len(self._pending) < start + length + 2:
            return False
        body, self._pending = self._pending[: start + length], self._pending[start + length + 2 :]
        self._frame = None
        self.lines.append(Line(now_us, body.decode(errors="replace"), is_quoted=True))
        if head:
            self.boot.replies[head[1].decode()].append(body[start:].decode(errors="replace"))
        return True

    def _take_line(self, now_us: int) -> bool:
        raw, newline, rest = self._pending.partition(b"\n")
        if not newline and len(raw) < _FRAME_MAX:
            return False
        self._pending = rest
        text = _COLOUR.sub("", raw.decode(errors="replace")).rstrip("\r")
        line = Line(now_us, text, is_quoted=text.startswith(_ECHOES))
        self.lines.append(line)
        self.boot.queued["serial"] += text.startswith("TURN <- ")
        if not line.is_quoted:
            self._interpret(text)
        return True

    def _interpret(self, text: str) -> None:
        if RESET_BANNER.search(text):
            self._note_reset()
        elif frame := _FRAME.fullmatch(text):
            self._frame = frame[1] == "REPLY", int(frame[2])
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
        elif _POLL_FAILED.match(text):
            self.boot.has_failed_poll = True
        elif opened := _TLS_OPEN.match(text):
            self.most_tls_sessions = max(self.most_tls_sessions, int(opened[1]))
        elif text == "REBOOTING":
            self._is_reset_due, self.boot.is_ready = True, False
        elif self._ready_line.search(text) and not self.boot.is_ready:
            self._note_ready()
        if lowest := _LOWEST_HEAP.search(text):
            known = [] if self.lowest_heap is None else [self.lowest_heap]
            self.lowest_heap = min([int(lowest[1]), *known])
        self._triage.feed(text)

    def _note_reset(self) -> None:
        if not self._is_reset_due:
            self._resets_since_ready += 1
            if not self.is_panicking:
                self.crashes.append(Crash("reset"))
            if self._resets_since_ready == _BOOT_LOOP_RESETS:
                self.crashes.append(Crash("boot_loop"))
        self._is_reset_due, self.boot = False, Boot()
