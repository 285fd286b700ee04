"""Reads a saved serial log, whatever the terminal did to it, as the device's own lines."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.files import encoding_of, read_bytes

LOG_BYTES_MAX = 64_000_000

_NOT_LOGS = {
    b"\x7fELF": "an ELF file; give the log, and this with --elf",
    b"\x1f\x8b\x08": "compressed; unpack it first",
    b"PK\x03\x04": "a zip archive; unpack it first",
}
_LINE_END = re.compile(r"\r{0,3}\n|\r")
# Some monitors show the escape character as a symbol, or drop it.
_COLOUR = re.compile(r"[\x1b␛]\[[0-9;]{0,20}[A-Za-z]|\[[01](?:;3[0-7])?m")
_QUOTE_LENGTH = re.compile(r"\b(REPLY|PROMPT BEGIN) len=([0-9]{1,6}) *$")
_REPLY_HEAD = re.compile(r"ORCH REPLY \[[^\]]{0,40}\]: ?")
_ECHO = re.compile(r"TURN <- |TURN busy|ERR unknown |WIFI provisioning |ORCH REPLY \[")


def _decode(data: bytes) -> str:
    # Noise on the line can look like a byte order mark, but wide text is full of zeros.
    is_wide = data.count(0) > len(data) // 4
    text = data.decode(encoding_of(data) if is_wide else "utf-8-sig", errors="replace")
    return text.replace("\0", "")


def read_lines(path: Path) -> list[str]:
    data = read_bytes(path, LOG_BYTES_MAX)
    for magic, problem in _NOT_LOGS.items():
        if data.startswith(magic):
            raise BadInput(f"{path}: {problem}")
    lines = _LINE_END.split(_COLOUR.sub("", _decode(data)))
    return lines if lines[-1] else lines[:-1]


def own_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Numbered from 1, without the replies, prompts and echoes in which Nimbus quotes someone."""
    quoted_bytes = stamp_width = 0
    for number, line in enumerate(lines, 1):
        if quoted_bytes > 0:
            head = _REPLY_HEAD.match(line, stamp_width)
            size = len(line[head.end() if head else stamp_width :].encode())
            # Terminals change line ends, which leaves bytes over: hence the line must fit.
            if size <= quoted_bytes:
                quoted_bytes -= size + 1
                continue
            quoted_bytes = 0
        if _ECHO.search(line):
            continue
        if announced := _QUOTE_LENGTH.search(line):
            quoted_bytes, stamp_width = int(announced[2]), announced.start()
        else:
            yield number, line.replace("\xa0", " ")
