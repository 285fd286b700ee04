"""Reads a saved serial log, whatever the terminal did to it, as the device's own lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from nimbus_emu.console.core_dump import as_printed, is_core_dump
from nimbus_emu.errors import BadInput
from nimbus_emu.files import encoding_of, read_bytes
from nimbus_emu.nimbus.quotes import without_quotes

LOG_BYTES_MAX = 64_000_000

_NOT_LOGS = {
    b"\x7fELF": "an ELF file; give the log, and this with --elf",
    b"\x1f\x8b\x08": "compressed; unpack it first",
    b"PK\x03\x04": "a zip archive; unpack it first",
}
_LINE_END = re.compile(r"\r{0,3}\n|\r")
# Some monitors show the escape character as a symbol, or drop it.
_COLOUR = re.compile(r"[\x1b␛]\[[0-9;]{0,20}[A-Za-z]|\[[01](?:;3[0-7])?m")
_RESULT = re.compile(r"(?:PASS|FAIL|ERROR|SKIP) ")
_FAILURE = re.compile(r" *\S.{0,300}\.ya?ml:[0-9]+: ")
_TAIL_WIDTH = 150


def _decode(data: bytes) -> str:
    # Noise on the line can look like a byte order mark, but wide text is full of zeros.
    is_wide = data.count(0) > len(data) // 4
    text = data.decode(encoding_of(data) if is_wide else "utf-8-sig", errors="replace")
    return text.replace("\0", "")


def read_lines(path: Path) -> list[str]:
    """With their colours, which count towards the length of a reply."""
    data = read_bytes(path, LOG_BYTES_MAX)
    if is_core_dump(data):
        return as_printed(data)
    for magic, problem in _NOT_LOGS.items():
        if data.startswith(magic):
            raise BadInput(f"{path}: {problem}")
    lines = _LINE_END.split(_decode(data))
    return lines if lines[-1] else lines[:-1]


def without_colour(line: str) -> str:
    return _COLOUR.sub("", line)


def _repeated(lines: Sequence[str]) -> set[int]:
    """The indexes of the failures in the output of `run -v`, which quote the log above them."""
    repeated: set[int] = set()
    start = 0
    for index, line in enumerate(lines):
        if _RESULT.match(line):
            start = index
        elif line.endswith("serial tail:"):
            indent = line.removesuffix("serial tail:") + "  "
            tail = _indented(lines, index + 1, indent)
            above = range(start, index)
            shown = {lines[each].strip()[:_TAIL_WIDTH] for each in above} | {""}
            if all(lines[each].strip()[:_TAIL_WIDTH] in shown for each in tail):
                first = next((each for each in above if _FAILURE.match(lines[each])), index)
                repeated.update(range(first, index), tail)
            start = index
    return repeated


def _indented(lines: Sequence[str], start: int, indent: str) -> list[int]:
    def belongs(index: int) -> bool:
        return lines[index].startswith(indent) or not lines[index].strip()

    return list(takewhile(belongs, range(start, len(lines))))


def own_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Numbered from 1, without the lines in which Nimbus or the harness quotes someone."""
    coloured = list(lines)
    plain = list(map(without_colour, coloured))
    repeated = _repeated(plain)
    for index, line in without_quotes(plain, coloured):
        if index not in repeated:
            yield index + 1, line.replace("\xa0", " ")
