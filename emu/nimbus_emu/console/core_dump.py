"""Reads the crashed task out of a raw core dump. esp-coredump unpacks it, and no gdb is needed."""

import base64
import struct
import tempfile
from pathlib import Path
from typing import Any

from nimbus_emu.console.crash_clues import kind_of_cause
from nimbus_emu.console.triage import Crash, Triage

_SIZE_MAX = 16 * 2**20
_CHIP_ID_MAX = 63
_FRAMES_MAX = 100
_NOTE_REGISTERS, _NOTE_EXTRA, _NOTE_PANIC, _NOTE_INFO = 1, 677, 679, 8266
# Word offsets: in a task's note of registers, and in the frame that a RISC-V trap pushes.
_TASK, _PC, _RISCV_RA, _XTENSA_A0, _MCAUSE = 6, 18, 19, 82, 34
# The name's place in FreeRTOS's task control block.
_NAME_OFFSET, _NAME_SIZE = 52, 16


class CannotRead(Exception):
    """The rest of the log may still name the crash, so this is only worth a warning."""


def is_core_dump(data: bytes) -> bool:
    """By its header: the length, the format's minor and major version, and the chip."""
    if len(data) < 8:
        return False
    size, minor, major, chip = struct.unpack_from("<IBBH", data)
    is_version = (major, minor) != (0, 0) and major <= 1 and minor <= 8
    return 256 < size < _SIZE_MAX and is_version and chip <= _CHIP_ID_MAX


def as_printed(dump: bytes) -> list[str]:
    """A dump that was read from flash, as the one line that a device could have printed."""
    return [base64.b64encode(dump).decode()]


def _unpack(dump: bytes) -> tuple[Any, bool]:
    """The dump as an ELF file, and whether the chip is a RISC-V."""
    try:
        from esp_coredump.corefile.elf import ESPCoreDumpElfFile
        from esp_coredump.corefile.loader import ESPCoreDumpFileLoader
    except ImportError:
        raise CannotRead("it needs esp-coredump: pip install 'esp-coredump~=1.17'") from None
    if len(dump) < int.from_bytes(dump[:4], "little"):
        raise CannotRead("a part of it is missing")
    loader = None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "dump")
        path.write_bytes(dump)
        try:
            loader = ESPCoreDumpFileLoader(str(path))
            loader.create_corefile()
            return ESPCoreDumpElfFile(loader.core_elf_file), loader.chip_ver in loader.RISCV_CHIPS
        # Damage surfaces as whatever the library's parsers happen to raise.
        except Exception as error:
            raise CannotRead(f"esp-coredump says: {error}") from error
        finally:
            for name in loader.temp_files if loader else ():
                Path(name).unlink(missing_ok=True)


def _words(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 4}I", data)


def _memory(core: Any, address: int, size: int) -> bytes:
    for segment in core.load_segments:
        if 0 <= (offset := address - segment.addr) <= len(segment.data) - size:
            return bytes(segment.data[offset : offset + size])
    return b""


def _xtensa_callers(core: Any, link: int, stack: int) -> list[int]:
    """Each caller's return address and stack pointer lie 16 bytes below its callee's stack."""
    calls: list[int] = []
    while link and len(calls) < _FRAMES_MAX:
        # The top two bits hold the size of the register window, and a call takes three bytes.
        calls.append((link & 0x3FFF_FFFF | 0x4000_0000) - 3)
        link, stack = _words(_memory(core, stack - 16, 8)) or (0, 0)
    return calls


def _riscv_cause(core: Any, pc: int) -> int:
    frames = (_words(segment.data[: 4 * _MCAUSE + 4]) for segment in core.load_segments)
    return next((each[-1] & 0xFFF for each in frames if len(each) > _MCAUSE and each[0] == pc), 0)


def _text(data: bytes) -> str:
    return data.partition(b"\0")[0].decode(errors="replace")


def read_core_dump(dump: bytes) -> tuple[Crash, str]:
    """With the start of the SHA-256 of the firmware's ELF file, if the dump has it."""
    core, is_riscv = _unpack(dump)
    notes = [note for segment in core.note_segments for note in segment.note_secs]
    # Reversed, because the library appends a note of its own with the type of the first.
    by_type = {note.type: note.desc for note in reversed(notes)}
    extra = _words(by_type.get(_NOTE_EXTRA, b""))
    tasks = [_words(note.desc) for note in notes if note.type == _NOTE_REGISTERS]
    tasks = [each for each in tasks if len(each) > (_RISCV_RA if is_riscv else _XTENSA_A0 + 1)]
    # The old binary format has no note that names the crashed task, and puts it first.
    registers = next((each for each in tasks if not extra or each[_TASK] == extra[0]), None)
    if not registers:
        raise CannotRead("the device left the crashed task out of it")
    if is_riscv:
        cause, callers = _riscv_cause(core, registers[_PC]), [registers[_RISCV_RA]]
    else:
        cause = extra[2] if len(extra) > 2 else 0
        callers = _xtensa_callers(core, *registers[_XTENSA_A0 : _XTENSA_A0 + 2])
    message = Triage()
    for line in _text(by_type.get(_NOTE_PANIC, b"")).splitlines():
        message.feed(line)
    crash = message.panic or Crash(kind_of_cause(cause, is_riscv))
    name = _text(_memory(core, registers[_TASK] + _NAME_OFFSET, _NAME_SIZE))
    crash.task = crash.task or (name if name.isprintable() and name.isascii() else "") or None
    crash.backtrace = [f"0x{address:08x}" for address in (registers[_PC], *callers)]
    return crash, _text(by_type.get(_NOTE_INFO, b"")[4:])
