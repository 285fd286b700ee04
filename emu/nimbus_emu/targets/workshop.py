"""What firmware builds share: a cache folder, a mirror of the sources, and running tools."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from nimbus_emu.errors import BadInput, TargetUnavailable

_SOURCE_BYTES_MAX = 50_000_000
# A wait this short is not worth a message.
_BRIEF_WAIT_S = 1
_LINES_MAX, _LINE_MAX = 40, 400
_COMPLAINT = re.compile(r":[0-9]+:[0-9]+: +(?:(?:fatal )?error|required from here)")
_NOT_SOURCE = (
    "build",
    "managed_components",
    "dependencies.lock",
    "sdkconfig",
    "sdkconfig.old",
    "__pycache__",
)


def cache_dir() -> Path:
    return Path(
        os.environ.get("NIMBUS_CACHE") or platformdirs.user_cache_dir("nimbus-emu")
    ).absolute()


def announce(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def workspace(name: str) -> Iterator[Path]:
    """A folder in the cache that one process uses at a time."""
    folder = cache_dir() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "lock")
        try:
            held = lock.acquire(timeout=_BRIEF_WAIT_S)
        except Timeout:
            announce(f"Waiting for another command's build in {folder}")
            held = lock.acquire()
        with held:
            yield folder
    except OSError as error:
        raise TargetUnavailable(f"cannot build in {folder}: {error}; set NIMBUS_CACHE") from error


def find_tool(name: str) -> str | None:
    """Looks in this Python's environment first, which need not be activated."""
    return shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)


def require_firmware(firmware: Path) -> None:
    if not (firmware / "port" / "port.hpp").is_file():
        raise BadInput(f"{firmware}: not a copy of idf_component/; it has no port/port.hpp")


def read_sources(firmware: Path) -> dict[str, bytes]:
    require_firmware(firmware)
    sources, total = {}, 0
    for folder, subfolders, names in os.walk(firmware):
        subfolders[:] = [name for name in subfolders if name[0] != "." and name not in _NOT_SOURCE]
        for path in filter(
            Path.is_file,
            (Path(folder, name) for name in names if name[0] != "." and name not in _NOT_SOURCE),
        ):
            total += path.stat().st_size
            if total > _SOURCE_BYTES_MAX:
                raise BadInput(f"{firmware}: holds more than {_SOURCE_BYTES_MAX:,} bytes of source")
            sources[path.relative_to(firmware).as_posix()] = path.read_bytes()
    return dict(sorted(sources.items()))


def fingerprint(sources: dict[str, bytes], *more: str) -> str:
    digest = hashlib.sha256(repr(more).encode())
    for name, content in sources.items():
        digest.update(f"{name} {len(content)} ".encode(errors="replace") + content)
    return digest.hexdigest()[:12]


def mirror(sources: dict[str, bytes], folder: Path) -> None:
    """Touches only what differs, so that building another copy recompiles only its changes."""
    for path in list(filter(Path.is_file, folder.rglob("*"))):
        relative = path.relative_to(folder)
        if relative.as_posix() not in sources and not {*relative.parts} & {*_NOT_SOURCE}:
            path.unlink()
    for name, content in sources.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def keep_recent(used: Path, count: int) -> None:
    """Marks a build as used, and removes all but the `count` latest beside it."""
    os.utime(used)
    for old in sorted(used.parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-count]:
        shutil.rmtree(old) if old.is_dir() else old.unlink()


def run_tool(command: Sequence[str | Path]) -> tuple[bool, str]:
    """Whether it succeeded, and its output. An interrupt ends it and all that it started."""
    with (
        tempfile.TemporaryDirectory(prefix="nimbus-emu-") as scratch,
        subprocess.Popen(
            command,
            env={**os.environ, "TMPDIR": scratch},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process,
    ):
        try:
            output = process.communicate()[0]
        finally:
            if process.poll() is None:
                # Not SIGKILL: ninja must pass it on to the compilers, which are in other groups.
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGTERM)
                process.communicate()
    return process.returncode == 0, output.decode(errors="replace")


def build_errors(output: str, mirrored: Path, firmware: Path) -> str:
    """The compiler's complaints, with the paths of the user's own files."""
    lines = output.replace(str(mirrored), str(firmware)).splitlines()
    telling = [
        line[:_LINE_MAX]
        for line in lines
        if _COMPLAINT.search(line)
        or not (line.startswith(("[", "--", "FAILED")) or len(line) > _LINE_MAX)
    ]
    # One error can have hundreds of notes. Of those, only its own source line and caret are kept.
    errors = [at for at, line in enumerate(telling) if _COMPLAINT.search(line)]
    if errors and len(telling) > _LINES_MAX:
        kept = sorted({at + after for at in errors for after in range(3)})
        telling = [telling[at] for at in kept[:_LINES_MAX] if at < len(telling)]
    return "\n".join(telling[-_LINES_MAX:])
