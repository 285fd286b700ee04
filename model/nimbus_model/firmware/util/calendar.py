"""The date and time. It is unknown after a reset, until the console sets it."""

from datetime import datetime, timedelta

from nimbus_model.board.kernel import Kernel

LATEST_TIME = 253_402_300_799


class Calendar:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._boot_time_ms: int | None = None

    def now(self) -> int | None:
        if self._boot_time_ms is None:
            return None
        return (self._boot_time_ms + self._kernel.uptime_ms) // 1000

    def set(self, seconds: int) -> None:
        self._boot_time_ms = seconds * 1000 - self._kernel.uptime_ms


def format_time(seconds: int) -> str:
    return (datetime(1970, 1, 1) + timedelta(seconds=seconds)).isoformat() + "Z"


def parse_day(text: str) -> int | None:
    try:
        seconds = (datetime.fromisoformat(text[:10]) - datetime(1970, 1, 1)).days * 86_400
    except ValueError:
        return None
    return seconds if seconds >= 0 and format_time(seconds)[:10] == text else None
