"""Names the cause of a crash from serial output."""

import re
from dataclasses import dataclass, field
from typing import Literal

CrashKind = Literal[
    "task_wdt", "int_wdt", "stack_overflow", "heap_corruption", "assert", "abort",
    "load_prohibited", "store_prohibited", "exception", "brownout", "tls_alloc_failed",
    "boot_loop", "reset",
]  # fmt: skip

_CAUSES: dict[CrashKind, re.Pattern[str]] = {
    "task_wdt": re.compile(r"task_wdt: Task watchdog got triggered"),
    "int_wdt": re.compile(r"Guru Meditation Error.*Interrupt wdt timeout"),
    "stack_overflow": re.compile(
        r"A stack overflow in task (?P<task>.+?) has been detected"
        r"|Stack canary watchpoint triggered \((?P<canary>.+?)\)"
    ),
    "heap_corruption": re.compile(r"CORRUPT HEAP"),
    "assert": re.compile(r"assert failed:|assertion \".*\" failed"),
    "abort": re.compile(r"abort\(\) was called"),
    "load_prohibited": re.compile(r"Guru Meditation Error.*\(LoadProhibited\)"),
    "store_prohibited": re.compile(r"Guru Meditation Error.*\(StoreProhibited\)"),
    "exception": re.compile(r"Guru Meditation Error"),
    "brownout": re.compile(r"Brownout detector was triggered"),
    "tls_alloc_failed": re.compile(r"-0x7[fF]00\b|-32512\b"),
}
_ANY_CAUSE = re.compile("|".join(cause.pattern for cause in _CAUSES.values()))
_STARVED_TASK = re.compile(r"task_wdt: +- (.+?) \(CPU")
_FRAME = re.compile(r"(0x[0-9a-fA-F]{8}):0x[0-9a-fA-F]{8}")
RESET_BANNER = re.compile(r"\brst:0x[0-9a-f]+ \(")


@dataclass(eq=False)
class Crash:
    kind: CrashKind
    task: str | None = None
    backtrace: list[str] = field(default_factory=list)

    @property
    def is_fatal(self) -> bool:
        return self.kind != "tls_alloc_failed"

    def __str__(self) -> str:
        return f"{self.kind} in task {self.task}" if self.task else self.kind


class Triage:
    """Feed it lines. Of all that a panic prints before its reset, the first cause is the root."""

    def __init__(self) -> None:
        self.crashes: list[Crash] = []
        self.panic: Crash | None = None

    def feed(self, line: str) -> None:
        if RESET_BANNER.search(line):
            self.panic = None
            return
        cause = _cause_in(line)
        if self.panic:
            _add_detail(self.panic, line, cause)
        elif cause:
            self.crashes.append(cause)
            self.panic = cause if cause.is_fatal else None


def _cause_in(line: str) -> Crash | None:
    for kind, pattern in _CAUSES.items() if _ANY_CAUSE.search(line) else ():
        if match := pattern.search(line):
            return Crash(kind, next(filter(None, match.groups()), None))
    return None


def _add_detail(crash: Crash, line: str, cause: Crash | None) -> None:
    # A stack canary is reported as a debug exception, and explained a line later.
    if cause and crash.kind == "exception":
        crash.kind, crash.task = cause.kind, cause.task
    if not crash.task and (starved := _STARVED_TASK.search(line)):
        crash.task = starved[1]
    if not crash.backtrace and "Backtrace:" in line:
        crash.backtrace = [address.lower() for address in _FRAME.findall(line)]
