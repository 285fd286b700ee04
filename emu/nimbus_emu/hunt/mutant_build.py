"""Builds one firmware that holds many mutants, each behind a switch."""

import mmap
import os
import re
import struct
import tempfile
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from nimbus_emu.bench.choosing import prepare
from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.hunt.mutants import Mutant
from nimbus_emu.targets import workshop
from nimbus_emu.targets.base import Backend
from nimbus_emu.targets.options import Choice

# The file starts with the number of the mutant that is on. One byte follows for each mutant, which
# is set when its place is reached.
_SWITCH = b"""#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

bool nimbus_mutant(int number) {
  static int* const shared = [] {
    const int file = open(std::getenv("NIMBUS_MUTANTS"), O_RDWR | O_CLOEXEC);
    const off_t size = lseek(file, 0, SEEK_END);
    return static_cast<int*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  }();
  reinterpret_cast<char*>(shared + 1)[number] = 1;
  return *shared == number;
}
"""
_DECLARATION = b"bool nimbus_mutant(int);\n#line 1\n"
_COMPLAINT = re.compile(r"(core/\S+?):([0-9]+):[0-9]+: +(?:error|required from here)")
_CMAKE = "port/posix/CMakeLists.txt"
_HEADER = struct.Struct("i")


def _around(number: int, mutant: Mutant) -> tuple[str, str]:
    """What goes before and after the original text."""
    if not mutant.new:
        return f"{{ if (!nimbus_mutant({number})) {{ ", " } }"
    cast = "static_cast<bool>" * mutant.is_condition
    return f"(nimbus_mutant({number}) ? {cast}({mutant.new}) : {cast}(", "))"


def with_switches(source: bytes, mutants: Mapping[int, Mutant]) -> bytes:
    insertions = []
    for number, mutant in mutants.items():
        before, after = _around(number, mutant)
        # At one offset, what ends comes first, and the outer of two encloses the inner.
        insertions.append(((mutant.start, 1, -mutant.end, number), before))
        insertions.append(((mutant.end, 0, -mutant.start, -number), after))
    # A byte order mark is allowed only at the very start.
    pieces, done = [_DECLARATION], len(BOM_UTF8) * source.startswith(BOM_UTF8)
    for (offset, *_), text in sorted(insertions):
        pieces += [source[done:offset], text.encode()]
        done = offset
    return b"".join([*pieces, source[done:]])


def _without_warnings(cmake: bytes, files: list[str]) -> bytes:
    """Where it can, it leaves the other files' options alone, so that they need no new build."""
    if any(file.endswith(".hpp") for file in files):
        return cmake.replace(b"-Werror", b"-w")
    paths = " ".join(f'"${{NIMBUS_ROOT}}/{file}"' for file in files)
    return cmake + f"\nset_property(SOURCE {paths} APPEND PROPERTY COMPILE_OPTIONS -w)\n".encode()


def build_with(choice: Choice, mutants: dict[int, Mutant], folder: Path) -> Backend:
    """Takes those that do not compile out of `mutants`."""
    original = workshop.read_sources(choice.project.sources)
    while True:
        sources = original | {"port/posix/mutants.cpp": _SWITCH}
        files = sorted({each.file for each in mutants.values()})
        for file in files:
            own = {number: each for number, each in mutants.items() if each.file == file}
            sources[file] = with_switches(original[file], own)
        sources[_CMAKE] = _without_warnings(sources[_CMAKE], files)
        workshop.mirror(sources, folder)
        try:
            return prepare(replace(choice, firmware=folder, target="native"))
        except TargetUnavailable as error:
            places = [(file, int(line)) for file, line in _COMPLAINT.findall(str(error))]
            blamed = [
                number
                for number, each in mutants.items()
                for file, line in places
                if file == each.file
                and 0 <= line - each.line <= original[file][each.start : each.end].count(b"\n")
            ]
            if not blamed:
                raise
            for number in blamed:
                mutants.pop(number, None)


class Switches:
    def __init__(self, shared: mmap.mmap) -> None:
        self._shared = shared

    def reached(self) -> set[int]:
        return {number for number, mark in enumerate(self._shared[_HEADER.size :]) if mark}


@contextmanager
def switched_to(number: int, count: int) -> Iterator[Switches]:
    """For the devices that this process starts meanwhile. -1 switches none on."""
    with tempfile.NamedTemporaryFile(prefix="nimbus-emu-") as file:
        file.write(_HEADER.pack(number) + bytes(count))
        file.flush()
        os.environ["NIMBUS_MUTANTS"] = file.name
        try:
            with mmap.mmap(file.fileno(), 0) as shared:
                yield Switches(shared)
        finally:
            del os.environ["NIMBUS_MUTANTS"]
