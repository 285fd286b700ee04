"""A pseudo-terminal whose output waits while no client has it open."""

import os
import termios
import time
import tty
from contextlib import suppress

_KEPT_BYTES = 1024 * 1024
# pyserial discards all waiting input just after it has opened a port.
_OPENING_S = 0.25


class Terminal:
    def __init__(self) -> None:
        self._ours, theirs = os.openpty()
        self.path = os.ttyname(theirs)
        tty.setraw(theirs)
        # Only while nobody else holds that end can a read tell whether a client is there.
        os.close(theirs)
        os.set_blocking(self._ours, False)
        self._unsent = bytearray()
        self._ready_at: float | None = None

    def send(self, data: bytes) -> None:
        self._unsent += data
        del self._unsent[:-_KEPT_BYTES]

    def exchange(self) -> bytes:
        """Passes on what the client can take, and returns what it has typed."""
        typed = self._read()
        if typed is None:
            if self._ready_at is not None:
                self._take_back_unread()
            self._ready_at = None
            return b""
        if self._ready_at is None:
            self._ready_at = time.monotonic() + _OPENING_S
        if self._unsent and time.monotonic() >= self._ready_at:
            with suppress(OSError):
                del self._unsent[: os.write(self._ours, self._unsent)]
        return typed

    def close(self) -> None:
        os.close(self._ours)

    def _read(self) -> bytes | None:
        """None without a client."""
        try:
            return os.read(self._ours, 65_536) or None
        except BlockingIOError:
            return b""
        except OSError:
            return None

    def _take_back_unread(self) -> None:
        unread = b""
        # A new client may already hold it exclusively.
        with suppress(OSError, termios.error):
            theirs = os.open(self.path, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
            try:
                # This also undoes the last client's modes, such as echo.
                tty.setraw(theirs, termios.TCSANOW)
                while piece := os.read(theirs, 65_536):
                    unread += piece
            finally:
                os.close(theirs)
        self._unsent[:0] = unread
