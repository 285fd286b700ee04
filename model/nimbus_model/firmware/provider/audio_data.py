"""Decodes {"audio_data": "<base64>"} as it arrives, in pieces of any size."""

import base64
import re

from nimbus_model.firmware.net.http_reader import BodySink

_START = re.compile(rb'"audio_data"[^"]*"')
_FILLER = re.compile(rb"\\[nr]|=|\\(?=/)")
_DIGITS = re.compile(rb"[A-Za-z0-9+/]*")
_SKIPPED_MAX = 64 * 1024


class AudioData:
    def __init__(self, sink: BodySink) -> None:
        self._sink, self._pending = sink, b""
        self._has_started = self.is_complete = False

    def take(self, data: bytes) -> bool:
        self._pending += data
        if not self._has_started and (start := _START.search(self._pending)):
            self._pending, self._has_started = self._pending[start.end() :], True
        if not self._has_started or self.is_complete:
            return len(self._pending) <= _SKIPPED_MAX
        value, quote, rest = self._pending.partition(b'"')
        digits, self.is_complete = _FILLER.sub(b"", value), bool(quote)
        if not _DIGITS.fullmatch(digits if quote else digits.removesuffix(b"\\")):
            return False
        # A group of four, or an escape, may be split between two pieces.
        whole = len(digits) if quote else len(digits.removesuffix(b"\\")) // 4 * 4
        self._pending = digits[whole:] + rest
        whole -= whole % 4 == 1
        return self._sink(base64.b64decode(digits[:whole] + b"=" * (-whole % 4)))
