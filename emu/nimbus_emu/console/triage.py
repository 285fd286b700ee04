"""Names the cause of a crash from serial output."""

import re
from dataclasses import dataclass, field
from typing import Literal

CrashKind = Literal[
    "task_wdt", "int_wdt", "stack_overflow", "heap_corruption", "assert", "abort",
    "load_prohibited", "store_prohibited", "exception", "brownout", "tls_alloc_failed",
    "boot_loop", "reset",
]  # fmt: skip

_GURU = r"Guru Meditation Error.{0,40}"
_CAUSES: dict[CrashKind, re.Pattern[str]] = {
    "task_wdt": re.compile(r"Task watchdog got triggered"),
    "int_wdt": re.compile(_GURU + r"Interrupt wdt timeout"),
    "stack_overflow": re.compile(
        r"A stack overflow in task (.{1,40}?) has been detected"
        r"|Stack canary watchpoint triggered \((.{1,40}?)\)"
        rf"|{_GURU}\(Stack protection fault\)"
    ),
    "heap_corruption": re.compile(r"CORRUPT HEAP"),
    "assert": re.compile(r"assert failed:|assertion \".{0,500}\" failed"),
    "abort": re.compile(r"abort\(\) was called|ESP_ERROR_CHECK failed"),
    "load_prohibited": re.compile(_GURU + r"\((?:LoadProhibited|Load access fault)\)"),
    "store_prohibited": re.compile(_GURU + r"\((?:StoreProhibited|Store access fault)\)"),
    "exception": re.compile(r"Guru Meditation Error"),
    "brownout": re.compile(r"Brownout detector was triggered"),
    # The number alone could be any sensor's reading.
    "tls_alloc_failed": re.compile(
        r"(?:ssl|SSL|tls|TLS).{0,200}(?:-0x7[fF]00|-32512)\b|SSL - Memory allocation failed"
    ),
}
_ANY_CAUSE = re.compile("|".join(cause.pattern for cause in _CAUSES.values()))
_TASK = re.compile(r" - (\S.{0,40}?) \(CPU |Detected in task \"(.{1,40}?)\"")
_RUNNING = re.compile(r"task_wdt: CPU ([0-9]): (.{1,40})")
_FRAME = re.compile(r"(0x[0-9a-fA-F]{8}):0x[0-9a-fA-F]{8}")
# RISC-V chips print no backtrace, only the program counter and the return address.
_RISCV_FRAMES = re.compile(r"MEPC +: (0x[0-9a-fA-F]{8}) +RA +: (0x[0-9a-fA-F]{8})")
RESET_BANNER = re.compile(r"\brst:0x[0-9a-f]+ \(")


@dataclass(eq=False)
class Crash:
    kind: CrashKind
    task: str | None = None
    backtrace: list[str] = field(default_factory=list)
    # The line that gave it away.
    evidence: str = ""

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
        self._explains_more = False
        self._is_in_backtrace = False
        # The core on which a starved task was running: "" until known, and None if it is pinned.
        self._core: str | None = None

    def feed(self, line: str) -> None:
        if RESET_BANNER.search(line):
            self.panic = None
            return
        cause = _cause_in(line)
        if cause and not (self.panic and self._explains_more):
            self.crashes.append(cause)
            self.panic = cause if cause.is_fatal else None
            # The task watchdog may only warn, and what comes later is then a crash of its own.
            self._explains_more, self._is_in_backtrace = cause.kind != "task_wdt", False
        elif self.panic:
            self._add_detail(self.panic, line, cause)

    def _add_detail(self, crash: Crash, line: str, cause: Crash | None) -> None:
        # A stack canary is reported as a debug exception, and explained a line later.
        if cause and cause.kind == "stack_overflow" and crash.kind == "exception":
            crash.kind, crash.task, crash.evidence = cause.kind, cause.task, cause.evidence
        may_name_task = crash.kind in ("task_wdt", "stack_overflow") and not crash.task
        if may_name_task and (task := _TASK.search(line)):
            crash.task = task[1] or task[2]
            self._core = "" if "(CPU 0/1)" in line else None
        # For a task that is pinned to no core, the other core's backtrace may come first.
        if self._core == "" and (core := _RUNNING.search(line)) and core[2].strip() == crash.task:
            self._core = core[1]
        if self._core and f"Print CPU {self._core} " in line:
            crash.backtrace = []
        if "Aborting." in line:
            self._explains_more = True
        elif "Rebooting..." in line:
            self._explains_more = False
        self._add_frames(crash, line)

    def _add_frames(self, crash: Crash, line: str) -> None:
        """Of the first backtrace, which a terminal may have wrapped."""
        if "Backtrace:" in line:
            self._is_in_backtrace = not crash.backtrace
        elif not _FRAME.search(line) or " in " in line:
            self._is_in_backtrace = False
        if self._is_in_backtrace:
            crash.backtrace += [address.lower() for address in _FRAME.findall(line)]
        elif not crash.backtrace and (registers := _RISCV_FRAMES.search(line)):
            crash.backtrace = [address.lower() for address in registers.groups()]


def _cause_in(line: str) -> Crash | None:
    for kind, pattern in _CAUSES.items() if _ANY_CAUSE.search(line) else ():
        if match := pattern.search(line):
            return Crash(kind, next(filter(None, match.groups()), None), evidence=line.strip())
    return None
