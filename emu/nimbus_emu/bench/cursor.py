"""Reads the serial output once, front to back, as `expect` tools do."""

import re
from collections.abc import Sequence

from nimbus_emu.bench.bench import Bench


class Cursor:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._finished, self._matched = bytearray(), set[str]()
        self._lines_taken = self._position = 0

    def expect(
        self, patterns: Sequence[re.Pattern[bytes]], timeout_us: int
    ) -> re.Match[bytes] | None:
        """Waits for the earliest match, and moves past it."""
        self._bench.timeline.wait(lambda: self._search(patterns), timeout_us)
        if match := self._search(patterns):
            self._position += match.end()
            self._matched.add(match[0].decode(errors="replace").strip())
        return match

    def has_matched(self, line: str) -> bool:
        """Whether a step has waited for a part of such a line."""
        return any(part and (part in line or line in part) for part in self._matched)

    def _search(self, patterns: Sequence[re.Pattern[bytes]]) -> re.Match[bytes] | None:
        monitor = self._bench.monitor
        self._finished += monitor.text_since(self._lines_taken).encode()
        self._lines_taken = len(monitor.lines)
        # A prompt has no line end.
        overrun = max(self._position - len(self._finished), 0)
        unread = bytes(self._finished[self._position :]) + monitor.unfinished_line[overrun:]
        matches = [match for pattern in patterns if (match := pattern.search(unread))]
        return min(matches, key=lambda match: match.start(), default=None)
