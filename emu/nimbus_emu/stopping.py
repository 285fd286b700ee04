"""Ends a process on a signal by unwinding it, so that it cleans up."""

import _thread
import signal
import sys
import threading
import time
from types import FrameType
from typing import NoReturn

_REMINDER_S = 1


def _remind() -> NoReturn:
    while True:
        time.sleep(_REMINDER_S)
        _thread.interrupt_main(signal.SIGTERM)


def unwind(number: int, frame: FrameType | None) -> NoReturn:
    """A signal handler. It exits again if a finaliser or a C library swallows the exit."""

    def again(*_: object) -> None:
        # A second signal must not interrupt the clean-up that the first one starts.
        if sys.exception() is None:
            sys.exit(128 + number)

    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, again)
    threading.Thread(target=_remind, daemon=True).start()
    sys.exit(128 + number)
