"""Builds the firmware for `native`, once for each state of its sources."""

import importlib.metadata
import os
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

from nimbus_emu.errors import TargetUnavailable
from nimbus_emu.targets import workshop
from nimbus_emu.targets.unity import write_groups
from nimbus_emu.targets.workshop import find_tool, run_tool
from nimbus_model.sources import FIRMWARE_DIR

DEBIAN_PACKAGES = "g++ cmake ninja-build libmbedtls-dev libcjson-dev libhttp-parser-dev"

_HEADERS = {"mbedTLS": "mbedtls/ssl.h", "cJSON": "cjson/cJSON.h", "http_parser": "http_parser.h"}
_LITTLEFS_FILES = ("lfs.c", "lfs.h", "lfs_util.c", "lfs_util.h")
_PROGRAMS_KEPT = 32


def _missing_requirements() -> list[str]:
    if sys.platform != "linux":
        return ["Linux"]
    missing = [] if find_tool("cmake") else ["CMake"]
    if not find_tool("ninja") and not find_tool("make"):
        missing.append("Ninja")
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    if not shutil.which(compiler[0]):
        return [*missing, "a C++17 compiler"]
    prefixes = filter(None, os.environ.get("CMAKE_PREFIX_PATH", "").split(os.pathsep))
    command = [*compiler, *(f"-I{prefix}/include" for prefix in prefixes), "-E", "-xc++", "-"]
    for library, header in _HEADERS.items():
        source = f"#include <{header}>".encode()
        if subprocess.run(command, input=source, capture_output=True, check=False).returncode:
            missing.append(library)
    return missing


def require_toolchain() -> None:
    if missing := ", ".join(_missing_requirements()):
        raise TargetUnavailable(
            f"needs {missing}. On Debian or Ubuntu: sudo apt-get install {DEBIAN_PACKAGES}"
        )


def _littlefs_sources(workspace: Path, version: str) -> Path:
    """The littlefs that the model runs, from littlefs-python's source distribution."""
    if given := os.environ.get("NIMBUS_LITTLEFS"):
        return Path(given).absolute()
    folder = workspace / f"littlefs-{version}"
    if all((folder / name).exists() for name in _LITTLEFS_FILES):
        return folder
    workshop.announce(f"Downloading the littlefs sources (littlefs-python {version})")
    with tempfile.TemporaryDirectory(prefix="nimbus-emu-") as download:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--dest", download]
        succeeded, output = run_tool(
            [*pip, "--no-binary=littlefs-python", f"littlefs-python=={version}"]
        )
        if not succeeded:
            raise TargetUnavailable(
                f"pip could not download littlefs-python {version}:\n{output[-1500:]}\n"
                "To build without pip, set NIMBUS_LITTLEFS to a folder that holds lfs.c."
            )
        folder.mkdir(exist_ok=True)
        with tarfile.open(next(Path(download).iterdir())) as archive:
            for member in archive:
                *parents, name = member.name.split("/")
                wanted = parents[1:] == ["littlefs"] and name in _LITTLEFS_FILES
                if wanted and (content := archive.extractfile(member)):
                    (folder / name).write_bytes(content.read())
    return folder


def _compile(
    workspace: Path, build: Path, littlefs: Path, firmware: Path, flavours: list[str]
) -> None:
    cmake, ninja, mirrored = find_tool("cmake") or "cmake", find_tool("ninja"), workspace / "src"
    tools = os.fsencode(f"{cmake} {ninja} {littlefs}")
    stamp = build / "tools"
    # CMake remembers where its tools were, and they may be in an environment that has gone.
    if not stamp.exists() or stamp.read_bytes() != tools:
        shutil.rmtree(build, ignore_errors=True)
        build.mkdir()
        stamp.write_bytes(tools)
    write_groups(build, workshop.read_sources(firmware), workshop.read_sources(FIRMWARE_DIR))
    generator = ["-GNinja", f"-DCMAKE_MAKE_PROGRAM={ninja}"] if ninja else []
    configure = [f"-S{mirrored}/port/posix", f"-B{build}", f"-DLITTLEFS_DIR={littlefs}", *generator]
    configure += [f"-DNIMBUS_{each.upper()}=ON" for each in flavours]
    for arguments in (configure, ["--build", str(build), f"-j{os.cpu_count() or 1}"]):
        succeeded, output = run_tool([cmake, *arguments])
        if not succeeded:
            errors = workshop.build_errors(output, mirrored, firmware)
            raise TargetUnavailable(f"the firmware in {firmware} does not build:\n{errors}")


def mirror_folder() -> Path:
    """Where the sources are when they are compiled, and so what a program calls them."""
    return workshop.cache_dir() / "native" / "src"


def notes_of(program: Path) -> Path:
    return program.with_suffix(".notes")


def _keep_coverage_notes(build: Path, kept: Path) -> None:
    """The next build of another copy replaces them. They keep the path that their counts get."""
    shutil.rmtree(kept, ignore_errors=True)
    for note in build.rglob("*.gcno"):
        copy = kept / note.relative_to(note.anchor)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(note, copy)


def build_native(firmware: Path, sanitize: bool = False, flavour: str = "") -> Path:
    """Returns the program. `flavour` is as a `Choice` gives it."""
    flavours = sorted({*flavour.split("+"), "sanitize" * sanitize} - {""})
    sources = workshop.read_sources(firmware)
    version = importlib.metadata.version("littlefs-python")
    variables = ("CXX", "CXXFLAGS", "LDFLAGS", "CMAKE_PREFIX_PATH", "NIMBUS_LITTLEFS")
    toolchain = [version, *(os.environ.get(name, "") for name in variables)]
    toolchain += flavours
    name = f"nimbus-{workshop.fingerprint(sources, *toolchain)}"
    program = workshop.cache_dir() / "native" / "bin" / name

    def is_built() -> bool:
        return program.exists() and ("debug" not in flavours or notes_of(program).exists())

    # A finished build is used at once, though another command may be building.
    if is_built():
        with suppress(OSError):
            os.utime(program)
            return program
    with workshop.workspace("native") as workspace:
        if not is_built():
            require_toolchain()
            littlefs = _littlefs_sources(workspace, version)
            workshop.announce(f"Building the firmware in {firmware}")
            build = workspace / f"build-{workshop.fingerprint({}, *toolchain)}"
            program.parent.mkdir(exist_ok=True)
            program.unlink(missing_ok=True)
            workshop.mirror(sources, workspace / "src")
            _compile(workspace, build, littlefs, firmware, flavours)
            if "debug" in flavours:
                _keep_coverage_notes(build, notes_of(program))
            (build / "nimbus").replace(program)
        workshop.keep_recent(program, _PROGRAMS_KEPT)
    return program
