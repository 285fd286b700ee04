"""Accounts of a crash that are given after it: ESPHome's at the next boot, and core dumps."""

import base64
import binascii
import re
from abc import ABC, abstractmethod

from nimbus_emu.console.core_dump import CannotRead, is_core_dump, read_core_dump
from nimbus_emu.console.crash_clues import kind_of_cause
from nimbus_emu.console.log_frames import without_arguments
from nimbus_emu.console.triage import RESET_BANNER, Crash, CrashKind, cause_in

_START = re.compile(
    r"(?P<esphome>\*\*\* CRASH DETECTED ON PREVIOUS BOOT)|(?P<raw>= CORE DUMP START =)"
    r"|ESP32 CORE DUMP START|Crashed task handle: |= CURRENT THREAD |#0 .{0,20}panic_abort \("
)
_BASE64 = re.compile(r"[A-Za-z0-9+/]{2,}={0,2}")
_DEVICE_AGAIN = re.compile(rf"{RESET_BANNER.pattern}|\b[EWIDV] \([0-9]+\) |Guru Med|Rebooting\.")


class Report(ABC):
    def __init__(self, line: str) -> None:
        self.crash = Crash("exception", evidence=line.strip())
        self.places: dict[str, str] = {}
        self.elf_digest = ""

    @abstractmethod
    def take(self, line: str) -> bool:
        """False for the first line that is no longer the report's."""

    def finish(self) -> Crash:
        return self.crash


class PreviousBoot(Report):
    _REASON = re.compile(r"Reason: (.*)")
    _FRAME = re.compile(r"\b(PC|BT[0-9]+): +(0x[0-9a-fA-F]{8})")
    _OWN = re.compile(r"\.crash\b|\[esp8266|Crashed core|Other core|addr2line|EXCVADDR|MTVAL")
    _KINDS: tuple[tuple[str, CrashKind], ...] = (
        ("task wdt", "task_wdt"),
        ("soft wdt", "task_wdt"),
        ("interrupt wdt", "int_wdt"),
        ("hardware wdt", "reset"),
        ("abort", "abort"),
        ("loadprohibit", "load_prohibited"),
        ("load access", "load_prohibited"),
        ("storeprohibit", "store_prohibited"),
        ("store access", "store_prohibited"),
        ("stack", "stack_overflow"),
    )

    def __init__(self, line: str) -> None:
        super().__init__(line)
        self._pc: list[str] = []
        self._is_other_core = False

    def take(self, line: str) -> bool:
        if _START.search(line) or _DEVICE_AGAIN.search(line):
            return False
        self._is_other_core |= "Other core" in line
        if frame := self._FRAME.search(line):
            if not self._is_other_core:
                (self._pc if frame[1] == "PC" else self.crash.backtrace).append(frame[2].lower())
        elif (reason := self._REASON.search(line)) and not self._pc:
            kinds = (kind for words, kind in self._KINDS if words in reason[1].lower())
            self.crash.kind, self.crash.evidence = next(kinds, "exception"), line.strip()
        elif not self._OWN.search(line):
            # ESPHome's own tool writes between the device's lines.
            return line.lstrip().startswith(("WARNING", "INFO", "(inlined")) or not line.strip()
        return True

    def finish(self) -> Crash:
        self.crash.backtrace = self.crash.backtrace or self._pc
        return self.crash


class DecodedDump(Report):
    _TASK = re.compile(r"Crashed task handle: \w+, name: '(.{1,40}?)'")
    _STARVED = re.compile(r" - (\S.{0,40}?) \(CPU ")
    _REGISTER = re.compile(r"\b(exccause|mcause|pc)\s+0x([0-9a-f]{1,8})\b(?:.{0,40}<(\w+))?")
    _FRAME = re.compile(r"#([0-9]+) +(?:(0x[0-9a-f]{8}) in )?(.{0,2000})")

    def __init__(self, line: str) -> None:
        super().__init__(line)
        self._pc = ""
        self._has_message = self._has_frames = self._is_past_stack = self._has_ended = False
        self._read(line)

    def take(self, line: str) -> bool:
        if self._has_ended or "DUMP START" in line or _DEVICE_AGAIN.search(line):
            return False
        self._has_ended = "CORE DUMP END" in line
        self._is_past_stack |= "THREADS INFO" in line or (self._has_frames and "#0 " in line)
        # The other tasks' stacks repeat the panic's message.
        if not self._is_past_stack:
            self._read(line)
        return True

    def _read(self, line: str) -> None:
        crash = self.crash
        if not self._has_message and (cause := cause_in(line)) and cause.is_fatal:
            self._has_message = True
            crash.kind, crash.evidence = cause.kind, cause.evidence
            crash.task = cause.task or crash.task
        if task := self._TASK.search(line):
            crash.task = task[1]
        elif frame := self._FRAME.search(line):
            self._has_frames = True
            # gdb gives no address for an inlined call, nor always for the first frame.
            if address := frame[2] or (frame[1] == "0" and self._pc):
                crash.backtrace.append(address)
                if not frame[3].startswith("??"):
                    self.places[address] = without_arguments(frame[3])
        elif register := self._REGISTER.search(line):
            self._read_register(register, line)
        elif crash.kind == "task_wdt" and (starved := self._STARVED.search(line)):
            crash.task = starved[1]

    def _read_register(self, register: re.Match[str], line: str) -> None:
        name, value = register[1], int(register[2], 16)
        if name == "pc":
            self._pc = f"0x{value:08x}"
            if register[3]:
                self.places[self._pc] = register[3]
        elif not self._has_message:
            self.crash.kind = kind_of_cause(value, is_riscv=name == "mcause")
            self.crash.evidence = line.strip()

    def finish(self) -> Crash:
        if self._pc and not self.crash.backtrace:
            self.crash.backtrace = [self._pc]
        return self.crash


class RawDump(Report):
    """Each line is base64 by itself."""

    def __init__(self, line: str) -> None:
        super().__init__(line)
        self._data = bytearray()
        self._has_ended = False
        self._data += _decoded(line)

    def take(self, line: str) -> bool:
        if self._has_ended or _START.search(line):
            return False
        self._has_ended = "CORE DUMP END" in line
        data = _decoded(line)
        self._data += data
        return bool(data) or self._has_ended or not (_DEVICE_AGAIN.search(line) or cause_in(line))

    def finish(self) -> Crash:
        if not is_core_dump(bytes(self._data)):
            raise CannotRead("its start is missing or damaged")
        crash, self.elf_digest = read_core_dump(bytes(self._data))
        crash.evidence = crash.evidence or "a core dump"
        return crash


def _decoded(line: str) -> bytes:
    """A terminal's timestamp may come first."""
    word = line.strip().rpartition(" ")[2].rpartition("]")[2]
    try:
        return base64.b64decode(word) if _BASE64.fullmatch(word) else b""
    except binascii.Error:
        return b""


def report_from(line: str, is_first: bool) -> Report | None:
    """The report that this line begins. A file may hold a dump's base64 and nothing else."""
    if start := _START.search(line):
        kinds = {"esphome": PreviousBoot, "raw": RawDump}
        return kinds.get(start.lastgroup or "", DecodedDump)(line)
    return RawDump(line) if is_first and is_core_dump(_decoded(line)) else None
