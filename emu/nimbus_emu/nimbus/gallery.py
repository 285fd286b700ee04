"""Finds the shipped scenario that is most like a crash."""

from pathlib import Path

from nimbus_emu.console.triage import Crash, CrashKind
from nimbus_emu.language.discovery import SHIPPED

# The likeliest first.
_SCENARIOS: dict[CrashKind, tuple[str, ...]] = {
    "task_wdt": ("console-turn", "lock-across-tls"),
    "boot_loop": ("history-scan",),
    "stack_overflow": ("turn-stack",),
    "tls_alloc_failed": ("tls-memory", "fragmented-heap"),
}


def nearest_scenarios(crash: Crash) -> list[Path]:
    names = _SCENARIOS.get(crash.kind, ())
    paths = (SHIPPED / "faults" / f"{name}-unsafe.yaml" for name in names)
    return [path for path in paths if path.is_file()]
