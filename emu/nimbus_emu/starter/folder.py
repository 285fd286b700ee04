"""Fills a folder, and leaves alone whatever is there already."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from nimbus_emu.errors import BadInput
from nimbus_emu.language.discovery import SHIPPED
from nimbus_emu.starter.base import BASE_FILE, packed
from nimbus_emu.starter.contents import FIRMWARE, SUITE, starter_files
from nimbus_emu.targets.workshop import read_sources, require_firmware
from nimbus_model.sources import FIRMWARE_DIR


class Outcome(NamedTuple):
    written: list[str]
    kept: list[str]


def _check_parents(path: Path) -> None:
    nearest = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    if not nearest.is_dir():
        raise BadInput(f"{nearest}: not a folder")


def _create(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        # The next run would keep half a file as the user's.
        path.unlink()
        raise


def _create_tree(path: Path, files: Mapping[str, bytes]) -> None:
    """All or nothing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".nimbus-emu-", dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        for name, content in files.items():
            _create(draft / name, content)
        draft.rename(path)


def _firmware() -> dict[str, bytes]:
    sources = read_sources(FIRMWARE_DIR)
    return {**sources, BASE_FILE: packed(sources)}


def _suite() -> dict[str, bytes]:
    files = filter(Path.is_file, SHIPPED.rglob("*"))
    return {path.relative_to(SHIPPED).as_posix(): path.read_bytes() for path in files}


def start_folder(
    folder: Path, has_firmware: bool, source: str | None, has_suite: bool = False
) -> Outcome:
    files = starter_files(has_firmware, source, has_suite)
    trees = {FIRMWARE: _firmware, SUITE: _suite}
    names = [*files, *[FIRMWARE] * has_firmware, *[SUITE] * has_suite]
    # A tree is kept whole: filling its gaps would bring back files that the user removed.
    kept = [name for name in names if os.path.lexists(folder / name)]
    missing = [name for name in names if name not in kept]
    try:
        if FIRMWARE in kept:
            require_firmware(folder / FIRMWARE)
        for name in missing:
            _check_parents(folder / name)
        for name in missing:
            if name in trees:
                _create_tree(folder / name, trees[name]())
            else:
                _create(folder / name, files[name])
    except OSError as error:
        raise BadInput(f"cannot write {error.filename or folder}: {error.strerror}") from error
    return Outcome(missing, kept)
