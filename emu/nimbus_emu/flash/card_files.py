"""The files under /card, which a state folder keeps as plain files."""

import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.flash.stored import Absent, StoredFile, is_blank


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error


def card_files(card: Path, partition: bytes) -> Iterator[StoredFile]:
    if not is_blank(partition):
        raise Absent("/card is a FAT partition in this image, which this command cannot read")
    if card.is_symlink() or not card.is_dir():
        raise Absent("/card is absent: this state has no card")
    folders = [card]
    try:
        for folder in folders:
            for path in folder.iterdir():
                # A card holds no links, and following one would show the host's files.
                status = path.lstat()
                if stat.S_ISDIR(status.st_mode):
                    folders.append(path)
                elif stat.S_ISREG(status.st_mode):
                    names = ("card", *path.relative_to(card).parts)
                    yield StoredFile(names, status.st_size, partial(_read, path))
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}") from error
