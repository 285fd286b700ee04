"""What each kind of crash usually means, and which commands come next."""

import shlex
from typing import NamedTuple

from nimbus_emu.console.triage import Crash, CrashKind


class Advice(NamedTuple):
    meaning: str
    # Each is followed by a scenario's path.
    commands: tuple[str, ...]

    def command_lines(self, scenario: str) -> list[str]:
        return [f"nimbus-emu {command} {shlex.quote(scenario)}" for command in self.commands]


_MEMORY = ("run --sanitize", "sweep alloc")
_BY_KIND: dict[CrashKind, Advice] = {
    "task_wdt": Advice(
        "A task spun, or waited for a lock or the network, for longer than the watchdog allows.",
        ("run --target native", "sweep schedule"),
    ),
    "int_wdt": Advice(
        "Interrupts were off for too long, in a critical section or an interrupt handler.",
        ("sweep schedule", "run --races"),
    ),
    "stack_overflow": Advice(
        "A task needed more stack than it has, through large locals or deep calls.", ("headroom",)
    ),
    "heap_corruption": Advice(
        "Earlier code wrote outside a block, or used or freed one that was already free. "
        "The backtrace shows only who noticed.",
        ("run --sanitize", "run --races"),
    ),
    "assert": Advice(
        "A check in the code failed, often on a null handle or a call from the wrong task.",
        ("run --gdb-at crash", "sweep alloc"),
    ),
    "abort": Advice(
        "The code gave up, often on a failed `new`, an uncaught exception or ESP_ERROR_CHECK.",
        ("sweep alloc", "heap"),
    ),
    "load_prohibited": Advice(
        "The code read through a null or stale pointer, often after a failed allocation.", _MEMORY
    ),
    "store_prohibited": Advice(
        "The code wrote through a null or stale pointer, often after a failed allocation.", _MEMORY
    ),
    "exception": Advice(
        "The CPU could not go on, often after a call through a bad pointer or a damaged stack.",
        ("run --sanitize", "run --gdb-at crash"),
    ),
    "brownout": Advice(
        "The supply voltage fell, often as the radio started. Check the cable and the regulator, "
        "and then that the data survives such a cut.",
        ("sweep power",),
    ),
    "tls_alloc_failed": Advice(
        "mbedTLS found no block large enough, because the heap is low or split.",
        ("heap", "headroom"),
    ),
    "boot_loop": Advice(
        "Every start fails. Suspect the stored data, or the image and its flash mode if the "
        "firmware prints nothing.",
        ("sweep power", "sweep storage"),
    ),
    "reset": Advice(
        "A hardware watchdog or a locked-up CPU reset the chip before it could print a panic.",
        ("run --target native", "sweep schedule"),
    ),
}
# Advice for log lines that are more specific than their kind of crash.
_BY_EVIDENCE = {
    "Mem alloc fail": Advice(
        "An allocation failed, and the firmware is built to abort when one does.",
        ("heap", "headroom"),
    ),
    "Stack smashing": Advice(
        "A function wrote beyond one of its local arrays. A larger stack will not help.",
        ("run --sanitize",),
    ),
}


def advice_for(crash: Crash) -> Advice:
    closer = (advice for words, advice in _BY_EVIDENCE.items() if words in crash.evidence)
    return next(closer, _BY_KIND[crash.kind])
