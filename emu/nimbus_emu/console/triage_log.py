"""Triage of a whole log, where only the reset banners tell whether a restart was meant."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from nimbus_emu.console.triage import RESET_BANNER, Crash, Triage

_BOOT_LOOP_RESETS = 3
_LONG_BOOT_MS = 60_000
_UPTIME = re.compile(r"\b[EWIDV] \(([0-9]{1,10})\) |\[ *([0-9]{1,10})\]\[[EWIDV]\]")
_BOOT_FAILURE = re.compile(r"invalid header: |flash read err|No bootable app|is not bootable")
_ELF_DIGEST = re.compile(r"ELF file SHA256: +([0-9a-f]{8,64})")


@dataclass
class Diagnosis:
    # Each with the number of the line that gave it away, in the log's order.
    crashes: dict[Crash, int] = field(default_factory=dict)
    elf_digests: set[str] = field(default_factory=set)


@dataclass
class _Boot:
    came_up: bool = False
    has_panicked: bool = False
    has_tls_failed: bool = False
    could_not_load: bool = False


class _Reader:
    def __init__(self) -> None:
        self.diagnosis = Diagnosis()
        self._triage = Triage()
        self._failed_boots = 0
        self._silent_resets: list[Crash] = []
        self._boot = _Boot()

    def feed(self, number: int, line: str) -> None:
        if RESET_BANNER.search(line):
            self._note_reset(number, line)
        known = len(self._triage.crashes)
        self._triage.feed(line)
        for crash in self._triage.crashes[known:]:
            # One failed handshake is reported by each layer above it, and again at each retry.
            if crash.is_fatal or not self._boot.has_tls_failed:
                self.diagnosis.crashes[crash] = number
            self._boot.has_tls_failed |= not crash.is_fatal
            self._boot.has_panicked |= crash.is_fatal
        uptime = _UPTIME.search(line)
        if "READY mode=" in line or (uptime and int(uptime[1] or uptime[2]) > _LONG_BOOT_MS):
            self._boot.came_up = True
        self._boot.could_not_load |= bool(_BOOT_FAILURE.search(line))
        if (digest := _ELF_DIGEST.search(line)) and digest[1].strip("0"):
            self.diagnosis.elf_digests.add(digest[1])

    def _note_reset(self, number: int, banner: str) -> None:
        crashes = self.diagnosis.crashes
        is_forced = "WDT" in banner or "BROWN" in banner
        has_failed = is_forced or self._boot.has_panicked or self._boot.could_not_load
        if self._boot.came_up or not has_failed:
            self._failed_boots, self._silent_resets = 0, []
        self._failed_boots += has_failed and not self._boot.came_up
        if "BROWN" in banner and not self._boot.has_panicked:
            crashes[Crash("brownout", evidence=banner.strip())] = number
        # The first ESP32s start with one reset by the RTC watchdog, so only the timers' count.
        elif (
            "(TG" in banner
            and not self._boot.has_panicked
            and self._failed_boots <= _BOOT_LOOP_RESETS
        ):
            self._silent_resets.append(Crash("reset", evidence=banner.strip()))
            crashes[self._silent_resets[-1]] = number
        if self._failed_boots == _BOOT_LOOP_RESETS:
            for reset in self._silent_resets:
                del crashes[reset]
            crashes[Crash("boot_loop", evidence=banner.strip())] = number
        self._boot = _Boot()


def diagnose(lines: Iterable[tuple[int, str]]) -> Diagnosis:
    reader = _Reader()
    for number, line in lines:
        reader.feed(number, line)
    return reader.diagnosis
