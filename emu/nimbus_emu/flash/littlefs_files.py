"""The files under /flash, read by littlefs from a copy of the partition in memory."""

import os
from collections.abc import Iterator
from functools import partial

from littlefs import LittleFS, LittleFSError, UserContext, lfs

from nimbus_emu.errors import BadInput
from nimbus_emu.flash.stored import Absent, Names, StoredFile, is_blank, path_of

_BLOCK = 4096


def _corrupt(names: Names, reason: str) -> BadInput:
    return BadInput(f"{path_of(_shown(names))} is corrupt: {reason}")


def _shown(names: Names) -> Names:
    return ("flash", *(os.fsdecode(name.encode("latin-1")) for name in names))


def _read(volume: LittleFS, names: Names) -> bytes:
    try:
        with volume.open(path_of(names), "rb") as file:
            return bytes(file.read())
    except (LittleFSError, OSError) as error:
        raise _corrupt(names, f"littlefs cannot read it ({error})") from error


def littlefs_files(partition: bytes) -> Iterator[StoredFile]:
    if is_blank(partition):
        raise Absent("/flash is blank: no firmware has formatted it")
    blocks = len(partition) // _BLOCK
    volume = LittleFS(
        UserContext(buffer=bytearray(partition)),
        # Mounting here would format a partition that is damaged.
        mount=False,
        # Every byte is a letter of Latin-1, so names that are not UTF-8 can be opened too.
        filename_encoding="latin-1",
        block_size=_BLOCK,
        block_count=blocks,
    )
    folder: Names = ()
    folders = [folder]
    try:
        volume.mount()
        for folder in folders:
            # A folder takes two blocks.
            if len(folders) > blocks // 2:
                raise _corrupt((), "its folders form a loop")
            for entry in volume.scandir(path_of(folder)):
                names = (*folder, entry.name)
                if entry.type == lfs.LFSStat.TYPE_DIR:
                    folders.append(names)
                else:
                    yield StoredFile(_shown(names), entry.size, partial(_read, volume, names))
    except LittleFSError as error:
        raise _corrupt(folder, f"littlefs cannot open it ({error.name})") from error
