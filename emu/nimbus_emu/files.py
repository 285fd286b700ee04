"""Reading files as people save them, and writing them without losing the old one."""

import errno
import filecmp
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from nimbus_emu.errors import BadInput


def encoding_of(head: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32. As in JSON, every format that we read starts with ASCII."""
    return json.detect_encoding(head)


def read_bytes(path: Path, limit: int) -> bytes:
    """`-` is standard input."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with path.open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    if len(data) > limit:
        raise BadInput(f"{path}: larger than the limit of {limit:,} bytes")
    return data


def decoded(path: Path, data: bytes) -> str:
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}:{line}: not UTF-8 or UTF-16 text; save it as UTF-8") from error


def read_text(path: Path, limit: int) -> str:
    return decoded(path, read_bytes(path, limit)).replace("\r\n", "\n").replace("\r", "\n")


def check_writable(path: Path) -> None:
    """Foresees the usual reasons for `write_text` to fail, and changes nothing."""
    try:
        if path.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if path.exists() and not path.is_file():
            return
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def _write_in_place(path: Path, pieces: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(pieces)


def write_text(path: Path, text: str) -> None:
    write_pieces(path, [text])


def _back_up(path: Path) -> Path:
    names = (f"{path.name}{f'.{number}' if number else ''}.bak" for number in count())
    backup = next(each for each in map(path.with_name, names) if not os.path.lexists(each))
    shutil.copy2(path, backup)
    return backup


def write_pieces(path: Path, pieces: Iterable[str], backs_up: bool = False) -> Path | None:
    """With `backs_up`, returns the copy of a file whose content it has replaced."""
    backup = None
    try:
        if path.exists() and not path.is_file():
            _write_in_place(path, pieces)
            return None
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            _write_in_place(draft, pieces)
            is_content = backs_up and path.exists() and path.stat().st_size
            if is_content and not filecmp.cmp(path, draft, shallow=False):
                backup = _back_up(path)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error
    return backup


def shortest(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
