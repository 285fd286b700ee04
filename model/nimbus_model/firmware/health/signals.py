"""A rolling window of what has happened, in which the cortex looks for patterns."""

from collections import deque
from dataclasses import dataclass

from nimbus_model.board.board import Board
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import cap_utf8

_WINDOW = 100
_SUBJECT_MAX = 23
_WARNINGS_MAX = 8
_REPEATS = 3
_PATTERN_MS = 86_400_000
_TROUBLES = {"call_failed", "tool_failed", "worker_failed", "context_warning"}


@dataclass
class Signal:
    kind: str
    subject: str
    at_ms: int
    is_observed: bool = False

    def is_like(self, other: "Signal") -> bool:
        return (self.kind, self.subject) == (other.kind, other.subject)


class Signals:
    def __init__(self, board: Board, settings: Settings) -> None:
        self._board, self._settings = board, settings
        self._window: deque[Signal] = deque(maxlen=_WINDOW)
        self.crowded_chats: deque[str] = deque(maxlen=_WARNINGS_MAX)

    def emit(self, kind: str, subject: str = "") -> None:
        if self._settings.is_on("cortexOn"):
            now = self._board.kernel.uptime_ms
            self._window.append(Signal(kind, cap_utf8(subject, _SUBJECT_MAX), now))

    def repeated(self) -> Signal | None:
        since = self._board.kernel.uptime_ms - _PATTERN_MS
        troubles = [signal for signal in self._window if signal.kind in _TROUBLES]
        fresh = [signal for signal in troubles if not signal.is_observed and signal.at_ms > since]
        if len(fresh) < _REPEATS:
            return None
        often = (each for each in reversed(troubles) if sum(map(each.is_like, fresh)) >= _REPEATS)
        return next(often, None)

    def mark_observed(self, like: Signal) -> None:
        for signal in filter(like.is_like, self._window):
            signal.is_observed = True

    def warn(self, chat: str, is_near_limit: bool) -> None:
        is_near_limit = is_near_limit and self._settings.is_on("cortexOn")
        if is_near_limit and chat not in self.crowded_chats:
            self._board.log("W", "cortex", f"chat {chat} is near its context limit")
            self.emit("context_warning", chat)
            self.crowded_chats.append(chat)
        elif not is_near_limit and chat in self.crowded_chats:
            self.crowded_chats.remove(chat)

    def summary(self) -> json.Object:
        return {"warnings": list(self.crowded_chats), "signalCount": len(self._window)}

    def window(self) -> list[json.Object]:
        return [
            {"kind": signal.kind, "subject": signal.subject, "uptime": signal.at_ms}
            for signal in reversed(self._window)
        ]
