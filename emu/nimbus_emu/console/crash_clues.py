"""What registers, function names and stray lines say of a crash whose own message is missing."""

import re
from collections.abc import Sequence

from nimbus_emu.console.triage import Crash, CrashKind

# A core dump adds 64 to the causes that ESP-IDF makes up. In a panic the 6 of the second core's
# watchdog is also a division by zero, so it stays an exception.
_XTENSA: dict[int, CrashKind] = {
    5: "int_wdt", 28: "load_prohibited", 29: "store_prohibited", 69: "int_wdt", 70: "int_wdt",
}  # fmt: skip
_RISCV: dict[int, CrashKind] = {
    5: "load_prohibited", 7: "store_prohibited", 24: "int_wdt", 27: "stack_overflow",
}  # fmt: skip
_CAUSE_MAX = 0xFF
_CAUSE = re.compile(r"\b(EXCCAUSE|MCAUSE) *: 0x([0-9a-fA-F]{8})")
_WATCHDOG_REST = re.compile(r"task_wdt: +(?:- \S.{0,40} \(CPU |Tasks currently running|Aborting)")
_ABORTS = ("panic_abort", "invoke_abort")
_CALLERS: dict[str, CrashKind] = {
    "vApplicationStackOverflowHook": "stack_overflow",
    "task_wdt_isr": "task_wdt",
    "__assert_func": "assert",
}
LOADER_ERROR = re.compile(r"invalid header: |flash read err|No bootable app|is not bootable")
SIGN = re.compile(
    r"Backtrace: ?0x|0x4[0-9a-f]{7}:0x[0-9a-f]{8}|egister dump:|MEPC +: 0x|EXCVADDR ?: 0x"
    r"|Stack memory:|Guru Meditation|Exception was unhandled|Debug exception reason|CPU halted\."
    r"|ELF file SHA256:(?<!\w: ELF file SHA256:)|Entering gdb stub|Panic handler entered"
    r"|CORE DUMP (?:START|END)|Re-entered core dump|Save core dump|Found core dump [0-9]"
    r"|panicked at |=== PANIC ===|terminate called|FATAL ERROR|Sanitizer: |unexpected crash: "
    r"|Fatal exception|Exception \([0-9]+\):|>>>stack>>>|Soft WDT reset|wdt reset|Decoded 0x4"
    r"|[Rr]eset [Rr]eason\W{1,4}(?:(?!not? )\w+[ /]){0,3}"
    r"\w{0,12}(?i:panic|wdt|watchdog|brownout|exception)"
)


def kind_of_cause(number: int, is_riscv: bool) -> CrashKind:
    return (_RISCV if is_riscv else _XTENSA).get(number, "exception")


def headless_panic(line: str) -> Crash | None:
    """For a line that no known panic accounts for."""
    if _WATCHDOG_REST.search(line):
        return Crash("task_wdt", evidence=line.strip())
    if match := _CAUSE.search(line):
        is_riscv = match[1] == "MCAUSE"
        # Chips with a CLIC keep flags in the upper bits. A dump made on purpose holds junk.
        number = int(match[2], 16) & (0x4700_FFFF if is_riscv else 0xFFFF_FFFF)
        if number <= _CAUSE_MAX:
            return Crash(kind_of_cause(number, is_riscv), evidence=line.strip())
    return None


def kind_by_frames(kind: CrashKind, places: Sequence[str]) -> CrashKind:
    """`abort()` ends in a bad store or instruction on purpose, which is all that registers show."""
    functions = [place.partition(" ")[0] for place in places] or [""]
    if kind not in ("store_prohibited", "exception") or functions[0] not in _ABORTS:
        return kind
    return next((_CALLERS[name] for name in functions if name in _CALLERS), "abort")
