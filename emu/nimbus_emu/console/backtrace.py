"""Turns a backtrace's addresses into functions and source lines, with addr2line."""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from os.path import normpath
from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.files import shortest

_TIMEOUT_SECONDS = 120
_TOOLCHAINS = {94: "xtensa-esp*-elf", 243: "riscv32-esp-elf"}
_ANSWER = re.compile(r"0x([0-9a-f]+): (.*(?:\n \(inlined by\) .*)*)")
# The firmware is compiled from a copy in the cache, which is not the file to edit.
_BUILD_COPY = re.compile(r"(?<= at ).*/(native/src|esp32s3/nimbus)/(?=core/|port/|app/)")


class CannotDecode(Exception):
    """The crash can still be named, so this is only worth a warning."""


def _toolchain_folders() -> list[Path]:
    """The PATH, then where ESP-IDF, PlatformIO and Arduino install their compilers."""
    home = Path.home()
    idf = Path(os.environ.get("IDF_TOOLS_PATH") or home / ".espressif")
    return [
        *map(Path, os.get_exec_path()),
        *idf.glob("tools/*/*/*/bin"),
        *home.glob(".platformio/packages/toolchain-*/bin"),
        *home.glob(".arduino15/packages/esp32/tools/*/*/bin"),
    ]


def _own_place(inlined: str, sources: Path | None) -> str:
    """The innermost function that is not the C++ library's."""
    places = inlined.split("\n (inlined by) ")
    own = next((place for place in places if "/include/c++/" not in place), places[-1])
    return _BUILD_COPY.sub(lambda _: f"{sources}/" if sources else "", own)


def brief(place: str) -> str:
    """Without the parameters' types, and without a source line that is not known."""
    function, _, line = place.replace("(anonymous namespace)::", "").rpartition(" at ")
    name = re.split(r"[(<\[]", function)[0]
    if name.startswith("std::_Function_handler") and "/include/" not in line:
        name = "a lambda"
    return name if line.endswith("?") else f"{name} at {normpath(line.partition(' (discr')[0])}"


class Elf:
    def __init__(self, path: Path, sources: Path | None = None) -> None:
        """`sources` is the user's folder that it was built from."""
        self.path, self._sources = path, sources and shortest(sources)
        try:
            with path.open("rb") as file:
                header = file.read(20)
                if len(header) < 20 or not header.startswith(b"\x7fELF"):
                    raise BadInput(f"{path}: not an ELF file; give the .elf, not the .bin")
                file.seek(0)
                self.digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise BadInput(f"{path}: {error.strerror}") from error
        self._toolchain = _TOOLCHAINS.get(int.from_bytes(header[18:], "little"))

    def decode(self, addresses: Iterable[str]) -> dict[str, str]:
        """`function at file:line`, for each address that the file knows."""
        program = self._addr2line()
        try:
            done = subprocess.run(
                [program, "-Capfie", self.path.absolute()],
                input="".join(f"{address}\n" for address in addresses),
                capture_output=True,
                errors="replace",
                timeout=_TIMEOUT_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise CannotDecode(f"{program} did not run: {error}") from error
        if done.returncode:
            raise CannotDecode(done.stderr.strip() or f"{program} failed")
        places = {
            f"0x{int(address, 16):08x}": _own_place(place, self._sources)
            for address, place in _ANSWER.findall(done.stdout)
            if not place.startswith("??")
        }
        if not places:
            raise CannotDecode(f"{self.path} has none of the addresses: stripped, or another build")
        return places

    def _addr2line(self) -> str:
        for folder in _toolchain_folders() if self._toolchain else ():
            for program in sorted(folder.glob(f"{self._toolchain}-addr2line*")):
                return str(program)
        # GNU's reads the debug information of any processor's ELF.
        if host := shutil.which("addr2line"):
            return host
        wanted = f"{self._toolchain}-addr2line or " if self._toolchain else ""
        raise CannotDecode(f"found no {wanted}addr2line; install binutils, or put it on the PATH")
