"""The serial console, as pytest-embedded's `dut` offers it. Timeouts are in the device's time."""

import re

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.cursor import Cursor
from nimbus_emu.bench.suite import serial_tail
from nimbus_emu.errors import CheckFailed
from nimbus_emu.language.values import SECOND

Pattern = str | bytes | re.Pattern[str] | re.Pattern[bytes]


def _as_bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


def _compile(pattern: Pattern) -> re.Pattern[bytes]:
    if isinstance(pattern, re.Pattern):
        return re.compile(_as_bytes(pattern.pattern), pattern.flags & ~re.UNICODE)
    return re.compile(_as_bytes(pattern), re.DOTALL)


class Dut:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._cursor = Cursor(bench)

    def write(self, data: str | bytes) -> None:
        """Text gets a line end; bytes are sent as they are."""
        self._bench.target.write_serial(data.encode() + b"\n" if isinstance(data, str) else data)

    def expect(self, pattern: Pattern | list[Pattern], timeout: float = 30) -> re.Match[bytes]:
        """Waits for the earliest match of any pattern, and consumes the output up to its end."""
        __tracebackhide__ = True
        patterns = [
            _compile(each) for each in (pattern if isinstance(pattern, list) else [pattern])
        ]
        match = self._cursor.expect(patterns, int(timeout * SECOND))
        if not match:
            raise CheckFailed(
                f"{pattern!r} did not appear in {timeout} s\n{serial_tail(self._bench)}"
            )
        return match

    def expect_exact(self, text: str | bytes | list[str | bytes], timeout: float = 30) -> bytes:
        __tracebackhide__ = True
        texts = text if isinstance(text, list) else [text]
        return self.expect([re.escape(_as_bytes(each)) for each in texts], timeout)[0]
