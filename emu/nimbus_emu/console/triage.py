"""Names the cause of a crash from serial output."""

import re
from dataclasses import dataclass, field
from typing import Literal

CrashKind = Literal[
    "task_wdt", "int_wdt", "stack_overflow", "heap_corruption", "assert", "abort",
    "load_prohibited", "store_prohibited", "exception", "brownout", "tls_alloc_failed",
    "boot_loop", "reset",
]  # fmt: skip

# A log may start, or lose bytes, in the middle of the panic's first line.
_GURU = r"(?:Guru Meditation Error|panic'ed(?= \()).{0,40}"
# The allocator asserts only about its own blocks and the pointers that it is given.
_ALLOCATOR = r"(?:(?:heap_)?tlsf\w*\.[ch]|multi_heap\w*\.c)\b"
_CAUSES: dict[CrashKind, re.Pattern[str]] = {
    "task_wdt": re.compile(r"Task watchdog got triggered"),
    "int_wdt": re.compile(_GURU + r"Interrupt wdt timeout"),
    "stack_overflow": re.compile(
        r"A stack overflow in task (.{1,40}?) has been detected"
        r"|Stack canary watchpoint triggered \((.{1,40}?)\)"
        rf"|{_GURU}\(Stack protection fault\)|Stack smashing protect failure"
    ),
    "heap_corruption": re.compile(
        rf"CORRUPT HEAP|assert failed: \S{{1,80}} {_ALLOCATOR}"
        rf"|assertion \".{{0,500}}\" failed: file .{{0,300}}{_ALLOCATOR}"
        r"|assert.{0,200} pointer is outside heap areas"
    ),
    "assert": re.compile(r"assert failed:|assertion \".{0,500}\" failed"),
    "abort": re.compile(r"abort\(\) was called|ESP_ERROR_CHECK failed|Mem alloc fail\. size 0x"),
    "load_prohibited": re.compile(_GURU + r"(?:LoadProhibited|Load access fault)"),
    "store_prohibited": re.compile(_GURU + r"(?:StoreProhibited|Store access fault)"),
    "exception": re.compile(_GURU),
    "brownout": re.compile(r"Brownout detector was triggered"),
    # The number alone could be any sensor's reading. mbedTLS 4 returns PSA's -141, which is
    # so small that it must also stand where a result does.
    "tls_alloc_failed": re.compile(
        r"(?:ssl|SSL|tls|TLS).{0,200}(?:-0x7[fF]00|-32512)\b|SSL - Memory allocation failed"
        r"|(?:ssl|SSL|tls|TLS).{0,200}(?:-0x0{0,2}8[dD]|(?:returned|error|failed)\W{1,3}-141)\b"
    ),
}
# Every line of every run is searched, and few hold any of these words.
_HINT = re.compile(
    r"watchdog|Guru|panic'ed|tack |CORRUPT|assert|abort|failed|Mem alloc|Brownout"
    r"|-0x|-32512|-141"
)
_TASK = re.compile(r" - (\S.{0,40}?) \(CPU |Detected in task \"(.{1,40}?)\"")
_RUNNING = re.compile(r"task_wdt: CPU ([0-9]): (.{1,40})")
_FRAME = re.compile(r"(0x[0-9a-fA-F]{8}):0x[0-9a-fA-F]{8}")
# RISC-V chips print no backtrace, only the program counter and the return address.
_RISCV_FRAMES = re.compile(r"MEPC +: (0x[0-9a-fA-F]{8}) +RA +: (0x[0-9a-fA-F]{8})")
RESET_BANNER = re.compile(r"\brst:0x[0-9a-f]+ \(")
_ANY_DEATH = re.compile(
    "|".join(cause.pattern for kind, cause in _CAUSES.items() if kind != "tls_alloc_failed")
    + rf"|ESP-ROM:esp32|{RESET_BANNER.pattern}"
)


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
        cause = cause_in(line)
        if cause and not (self.panic and self._explains_more):
            self.begin(cause)
        elif self.panic:
            self._add_detail(self.panic, line, cause)

    def begin(self, crash: Crash) -> None:
        """The lines that follow are this crash's."""
        self.crashes.append(crash)
        self.panic = crash if crash.is_fatal else None
        # The task watchdog may only warn, and what comes later is then a crash of its own.
        self._explains_more, self._is_in_backtrace = crash.kind != "task_wdt", False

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


def cause_in(line: str) -> Crash | None:
    for kind, pattern in _CAUSES.items() if _HINT.search(line) else ():
        if match := pattern.search(line):
            return Crash(kind, next(filter(None, match.groups()), None), evidence=line.strip())
    return None


def start_of_death(text: str) -> int | None:
    """Where the first panic or reset begins, in a text that one may have cut short."""
    match = _ANY_DEATH.search(text)
    return match.start() if match else None
