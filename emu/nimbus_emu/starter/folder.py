"""Fills a folder, and leaves alone whatever is there already."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from nimbus_emu.errors import BadInput
from nimbus_emu.starter.contents import FIRMWARE, starter_files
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
    with tempfile.TemporaryDirectory(prefix=".nimbus-emu-", dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        for name, content in files.items():
            _create(draft / name, content)
        draft.rename(path)


def start_folder(folder: Path, has_firmware: bool, source: str | None) -> Outcome:
    files = starter_files(has_firmware, source)
    names = [*files, FIRMWARE] if has_firmware else [*files]
    # A firmware is kept whole: filling its gaps would bring back files that the user removed.
    kept = [name for name in names if os.path.lexists(folder / name)]
    missing = [name for name in names if name not in kept]
    try:
        if FIRMWARE in kept:
            require_firmware(folder / FIRMWARE)
        for name in missing:
            _check_parents(folder / name)
        for name in missing:
            if name == FIRMWARE:
                _create_tree(folder / name, read_sources(FIRMWARE_DIR))
            else:
                _create(folder / name, files[name])
    except OSError as error:
        raise BadInput(f"cannot write {error.filename or folder}: {error.strerror}") from error
    return Outcome(missing, kept)
