"""Triage of a whole log, where only the reset banners tell whether a restart was meant."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from nimbus_emu.console.core_dump import CannotRead
from nimbus_emu.console.crash_clues import LOADER_ERROR, SIGN, headless_panic, kind_by_frames
from nimbus_emu.console.crash_reports import PreviousBoot, Report, report_from
from nimbus_emu.console.log_frames import decoded_frame
from nimbus_emu.console.reset_reasons import ResetCause, reset_cause
from nimbus_emu.console.triage import RESET_BANNER, Crash, Triage

_BOOT_LOOP_RESETS = 3
_LONG_BOOT_MS = 60_000
# A sign this few lines before a crash is a part of it.
_PANIC_LINES = 30
_UPTIME = re.compile(r"\b[EWIDV] \(([0-9]{1,10})\) |\[ *([0-9]{1,10})\]\[[EWIDV]\]")
_ELF_DIGEST = re.compile(r"ELF file SHA256: +([0-9a-f]{8,64})")
_CHIP = re.compile(r"ESP-ROM:(esp32\w*)")
_SILENT = (ResetCause.WATCHDOG, ResetCause.SYSTEM_WATCHDOG, ResetCause.HARDWARE)


@dataclass
class Diagnosis:
    # Each with the number of the line that gave it away, in the log's order.
    crashes: dict[Crash, int] = field(default_factory=dict)
    elf_digests: set[str] = field(default_factory=set)
    # By number, lines that point to a crash which has no name: the first of each boot.
    signs: dict[int, str] = field(default_factory=dict)
    # `function at file:line`, by address.
    places: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def add_places(self, places: dict[str, str]) -> None:
        self.places |= places
        for crash in self.crashes:
            frames = [self.places.get(address, "") for address in crash.backtrace]
            crash.kind = kind_by_frames(crash.kind, frames)


@dataclass
class _Boot:
    # None where the log starts in the middle of it.
    cause: ResetCause | None = None
    # The crash that ended the boot before.
    follows: Crash | None = None
    is_download: bool = False
    # If this boot ends in the same way, that reset was a failure after all.
    follows_excused_reset: bool = False
    has_run: bool = False
    came_up: bool = False
    has_panicked: bool = False
    is_rebooting: bool = False
    has_tls_failed: bool = False
    loader_error: int | None = None
    sign: int | None = None


class _Reader:
    def __init__(self) -> None:
        self.diagnosis = Diagnosis()
        self._triage = Triage()
        self._failed_boots = 0
        self._silent_resets: list[Crash] = []
        self._loader_errors: dict[int, str] = {}
        self._boot = _Boot()
        self._chip = self._riscv_frames = ""
        self._report: tuple[int, Report] | None = None
        self._reported: set[tuple[Crash, type[Report]]] = set()

    def feed(self, number: int, line: str) -> None:
        if "0x" in line and (frame := decoded_frame(line)):
            self.diagnosis.places.setdefault(*frame)
        if self._report and (open_report := self._report[1]).take(line):
            if open_report.crash.evidence == line.strip():
                self._report = number, open_report
            return
        self._end_report()
        if report := report_from(line, is_first=number == 1):
            self._report = number, report
            return
        if RESET_BANNER.search(line):
            self._note_reset(number, line)
        self._find_crash(number, line)
        self._note_progress(number, line)

    def finish(self) -> Diagnosis:
        self._end_report()
        diagnosis = self.diagnosis
        if self._loader_errors and not any(each.kind == "boot_loop" for each in diagnosis.crashes):
            first = min(self._loader_errors)
            diagnosis.signs[first] = self._loader_errors[first]
        diagnosis.signs = dict(sorted(diagnosis.signs.items()))
        diagnosis.add_places({})
        return diagnosis

    @property
    def _panic(self) -> Crash | None:
        """The one that the device is still printing."""
        return None if self._boot.is_rebooting else self._triage.panic

    def _find_crash(self, number: int, line: str) -> None:
        known = len(self._triage.crashes)
        self._triage.feed(line)
        if len(self._triage.crashes) == known and not self._panic:
            self._read_stray(number, line)
        for crash in self._triage.crashes[known:]:
            # One failed handshake is reported by each layer above it, and again at each retry.
            if crash.is_fatal or not self._boot.has_tls_failed:
                self._add(number, crash)
            self._boot.has_tls_failed |= not crash.is_fatal
            if crash.is_fatal:
                self._boot.has_panicked, self._boot.is_rebooting = True, False
        self._boot.is_rebooting |= "Rebooting..." in line

    def _read_stray(self, number: int, line: str) -> None:
        if "MEPC" in line:
            self._riscv_frames = line
        if crash := headless_panic(line):
            self._triage.begin(crash)
            # The program counter is printed before the cause.
            self._triage.feed(self._riscv_frames if "MCAUSE" in line else line)
            self._riscv_frames = ""
        elif "CPU has been reset by WDT" in line:
            # The bootloader repeats what the banner says, and says it for each core.
            if self._boot.cause is None and not self._boot.follows:
                self._boot.follows = Crash("reset", evidence=line.strip())
                self._add(number, self._boot.follows)
        elif SIGN.search(line):
            # A firmware's or a monitor's word on the last reset adds nothing to a named crash.
            is_echo = self._boot.follows and re.search("eason|core dump|Decoded|crash: ", line)
            if not is_echo and not self._triage.panic:
                self._add_sign(number, line)

    def _add(self, number: int, crash: Crash) -> None:
        self.diagnosis.crashes[crash] = number
        sign = self._boot.sign
        if crash.is_fatal and sign is not None and number - sign <= _PANIC_LINES:
            del self.diagnosis.signs[sign]
            self._boot.sign = None

    def _add_sign(self, number: int, line: str) -> None:
        if self._boot.sign is None:
            self._boot.sign, self.diagnosis.signs[number] = number, line.strip()

    def _note_progress(self, number: int, line: str) -> None:
        boot, uptime = self._boot, _UPTIME.search(line)
        if "READY mode=" in line or (uptime and int(uptime[1] or uptime[2]) > _LONG_BOOT_MS):
            boot.came_up = True
        boot.has_run |= bool(uptime) or boot.came_up or "entry 0x" in line
        if boot.loader_error is None and LOADER_ERROR.search(line):
            boot.loader_error, self._loader_errors[number] = number, line.strip()
        if chip := _CHIP.search(line):
            self._chip = chip[1]
        if (digest := _ELF_DIGEST.search(line)) and digest[1].strip("0"):
            self.diagnosis.elf_digests.add(digest[1])

    def _end_report(self) -> None:
        if not self._report:
            return
        (number, report), self._report = self._report, None
        try:
            crash = report.finish()
        except CannotRead as problem:
            self.diagnosis.warnings.append(f"cannot read the core dump at line {number}: {problem}")
            if not self._triage.panic:
                self._add_sign(number, "a core dump that cannot be read")
            return
        self.diagnosis.places = report.places | self.diagnosis.places
        if report.elf_digest.strip("0"):
            self.diagnosis.elf_digests.add(report.elf_digest)
        if known := self._subject_of(report, crash):
            if known.kind in ("reset", "exception") and crash.kind != "exception":
                known.kind = crash.kind
            known.task = known.task or crash.task
            known.backtrace = max(known.backtrace, crash.backtrace, key=len)
        else:
            self._add(number, crash)
        self._reported.add((known or crash, type(report)))
        if isinstance(report, PreviousBoot) and self._boot.cause:
            self._boot.follows = known or crash

    def _subject_of(self, report: Report, crash: Crash) -> Crash | None:
        """The crash that the log has already shown, if the report is of that one."""
        if isinstance(report, PreviousBoot):
            follows = self._boot.follows
            return follows if follows in self.diagnosis.crashes else None
        last = self._triage.panic or next(reversed(self.diagnosis.crashes), None)
        if not last or (last, type(report)) in self._reported:
            return None
        # gdb shows return addresses, which are three bytes after a panic's.
        near = {int(each, 16) + shift for each in last.backtrace for shift in (0, 3)}
        shared = sum(int(each, 16) in near for each in crash.backtrace)
        return last if last is self._panic or shared >= min(2, len(near) or 2) else None

    def _cause_of_reset(self, number: int, banner: str) -> ResetCause:
        boot, cause = self._boot, reset_cause(banner, self._chip)
        if cause is ResetCause.SYSTEM_WATCHDOG and not boot.has_run:
            # The first ESP32s start with one such reset, and esptool may leave by one.
            is_first_esp32 = "(RTCWDT_RTC_RESET)" in banner
            if boot.is_download or (is_first_esp32 and boot.cause is ResetCause.POWER_ON):
                self._loader_errors.pop(boot.loader_error or 0, None)
                return ResetCause.MEANT
            if is_first_esp32 and boot.cause is None and not boot.has_panicked:
                self._add_sign(number, banner)
                return ResetCause.MEANT
        if cause is ResetCause.UNKNOWN and not boot.has_panicked:
            self._add_sign(number, banner)
        return cause

    def _note_reset(self, number: int, banner: str) -> None:
        boot, crashes, ending = self._boot, self.diagnosis.crashes, self._triage.panic
        cause = self._cause_of_reset(number, banner)
        if boot.follows_excused_reset and cause is ResetCause.SYSTEM_WATCHDOG and not boot.has_run:
            self._failed_boots += 1
        is_forced = cause in _SILENT or cause is ResetCause.SUPPLY
        has_failed = is_forced or boot.has_panicked or boot.loader_error is not None
        if boot.came_up or not has_failed:
            self._failed_boots, self._silent_resets = 0, []
        self._failed_boots += has_failed and not boot.came_up
        if cause is ResetCause.SUPPLY and not (ending and ending.kind == "brownout"):
            self._add(number, ending := Crash("brownout", evidence=banner.strip()))
        elif cause in _SILENT and not boot.has_panicked and self._failed_boots <= _BOOT_LOOP_RESETS:
            self._add(number, ending := Crash("reset", evidence=banner.strip()))
            self._silent_resets.append(ending)
        if self._failed_boots == _BOOT_LOOP_RESETS:
            for reset in self._silent_resets:
                if reset.kind == "reset":
                    del crashes[reset]
            crashes[Crash("boot_loop", evidence=banner.strip())] = number
        self._boot = _Boot(cause, follows=ending, is_download="DOWNLOAD" in banner)
        self._boot.follows_excused_reset = cause is ResetCause.MEANT and "RTCWDT_RTC" in banner


def diagnose(lines: Iterable[tuple[int, str]]) -> Diagnosis:
    reader = _Reader()
    for number, line in lines:
        reader.feed(number, line)
    return reader.finish()
