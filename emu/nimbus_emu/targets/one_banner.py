"""Drops the second reset banner that QEMU can print for one restart.

Espressif's QEMU does not stall the other core during a restart, so the ROM may start twice.
"""

import re

_SOFT_RESET = re.compile(rb"rst:0x(c|3) \(")
_FROM_THE_ROM = re.compile(rb"\s*$|ESP-ROM:|Build:|Saved PC:|SPIWP:|mode:|load:|entry ")
_BANNER = b"rst:0x"


class OneBanner:
    def __init__(self) -> None:
        self._line = b""
        self._is_in_rom = False

    def filter(self, data: bytes) -> bytes:
        passed = []
        for piece in re.findall(rb"[^\n]*\n|[^\n]+", data):
            held = self._line if self._may_be_repeat() else b""
            # Only the start of a line matters.
            self._line = (self._line + piece)[:200]
            if piece.endswith(b"\n"):
                passed.append(b"" if self._ends_in_repeat() else held + piece)
            elif not self._may_be_repeat():
                passed.append(held + piece)
        return b"".join(passed)

    def _may_be_repeat(self) -> bool:
        return self._is_in_rom and _BANNER.startswith(self._line[: len(_BANNER)])

    def _ends_in_repeat(self) -> bool:
        line, self._line = self._line, b""
        is_soft_reset = bool(_SOFT_RESET.match(line))
        is_repeat = self._is_in_rom and is_soft_reset
        if not _FROM_THE_ROM.match(line):
            # A third banner is a boot loop.
            self._is_in_rom = is_soft_reset and not is_repeat
        return is_repeat
