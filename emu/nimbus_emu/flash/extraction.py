"""Copies stored files into a folder: never over a file, and never outside the folder."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePath

from nimbus_emu.errors import BadInput
from nimbus_emu.flash.stored import StoredFile


def _is_plain(name: str) -> bool:
    return name not in ("", "..") and "\0" not in name and PurePath(name).name == name


def _destination(file: StoredFile, output: Path, state: Path) -> Path:
    if not all(map(_is_plain, file.names)):
        raise BadInput(f"{file.path}: this stored name could lead outside {output}")
    path = output.joinpath(*file.names)
    if Path(os.path.realpath(path)).is_relative_to(state.resolve()):
        raise BadInput(f"{path} is inside {state}, which is never changed; choose another --output")
    for depth in range(1, len(file.names)):
        folder = output.joinpath(*file.names[:depth])
        if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
            raise BadInput(f"{folder} is a link or a file; choose another --output")
    if os.path.lexists(path):
        raise BadInput(f"{path} already exists; choose another --output")
    return path


def extract_files(files: Sequence[StoredFile], output: Path, state: Path) -> list[str]:
    """Checks every destination before it writes any. Returns why some files were unreadable."""
    damage = []
    try:
        destinations = [_destination(file, output, state) for file in files]
        for file, path in zip(files, destinations, strict=True):
            try:
                content = file.read()
            except BadInput as error:
                damage.append(str(error))
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            opener = partial(os.open, mode=0o600 if file.is_secret else 0o666)
            with open(path, "xb", opener=opener) as copy:
                copy.write(content)
    except OSError as error:
        raise BadInput(f"cannot write {error.filename or output}: {error.strerror}") from error
    return damage
