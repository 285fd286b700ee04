"""The folders of `run --keep-state`: one for each scenario, emptied before it runs again."""

import os
import shutil
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

from filelock import FileLock, Timeout

from nimbus_emu.errors import BadInput
from nimbus_emu.targets.base import Backend, Capability
from nimbus_emu.targets.state import check_state_folder

_ENTRIES = {"state.json", "flash.bin", "card", "lock"}


def _check_replaceable(folder: Path) -> None:
    if not os.path.lexists(folder):
        return
    remedy = "move it, or give --keep-state another folder"
    if folder.is_symlink() or not folder.is_dir():
        raise BadInput(f"{folder}: not a state folder; {remedy}")
    entries = sorted(folder.iterdir())
    for entry in entries:
        if entry.name not in _ENTRIES or entry.is_symlink():
            raise BadInput(f"{entry}: not part of a state folder; {remedy}")
    if entries:
        check_state_folder(folder)


def plan_folders(root: Path, paths: Sequence[Path], backend: Backend) -> dict[Path, Path]:
    """By scenario file. Refuses now what would otherwise stop a run halfway."""
    if not {Capability.FLASH, Capability.POWER} <= backend.capabilities:
        raise BadInput(f"{backend.name} does not hand its flash back; leave out --keep-state")
    whole = {path: Path(os.path.abspath(path)) for path in paths}
    shared = os.path.commonpath([path.parent for path in whole.values()])
    folders, taken = {}, set[str]()
    for path in paths:
        # Flat, so that no state lies inside another; without leading dots, so never `..`.
        below = whole[path].relative_to(shared)
        stem = "-".join((*below.parent.parts, below.stem)).lstrip(".") or "scenario"
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        folders[path] = root / name
    try:
        root.mkdir(parents=True, exist_ok=True)
        for folder in folders.values():
            _check_replaceable(folder)
    except OSError as error:
        raise BadInput(f"cannot keep state in {error.filename}: {error.strerror}") from error
    return folders


def clear_folder(folder: Path, start_from: Path | None) -> None:
    if start_from and Path(os.path.realpath(start_from)).is_relative_to(os.path.realpath(folder)):
        raise BadInput(f"--keep-state would replace {start_from}, which this scenario starts from")
    try:
        _check_replaceable(folder)
        if folder.exists():
            with FileLock(folder / "lock", timeout=0):
                shutil.rmtree(folder)
    except Timeout:
        raise BadInput(f"{folder}: another device is using this state") from None
    except OSError as error:
        raise BadInput(f"cannot replace {folder}: {error.strerror}") from error
