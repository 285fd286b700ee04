"""Moves a card's files between a state folder and the FAT volume that an image mounts."""

import shutil
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nimbus_emu.errors import BadInput, TargetUnavailable

SD_SECTOR, FLASH_SECTOR = 512, 4096
_RECORD, _STATE_HEAD = 16, 64


def _fatfs() -> Any:
    try:
        import fatfs
    except ImportError:
        raise TargetUnavailable("a card with files needs fatfs-ng: pip install fatfs-ng") from None
    return fatfs


@contextmanager
def _mounted(volume: bytearray, sector: int) -> Iterator[Any]:
    fatfs = _fatfs()
    partition = fatfs.create_extended_partition(fatfs.RamDisk(volume, sector))
    try:
        partition.mount()
        yield partition
    except (fatfs.FatFSException, OSError) as error:
        raise BadInput(f"the image's card is no usable FAT volume, or is full: {error}") from error
    finally:
        partition.unmount()


def new_sd_card(size: int) -> bytearray:
    fatfs, volume = _fatfs(), bytearray(size)
    partition = fatfs.Partition(fatfs.RamDisk(volume, SD_SECTOR))
    partition.mkfs()
    partition.mount()
    partition.unmount()
    return volume


def copy_to_volume(folder: Path, volume: bytearray, sector: int) -> None:
    with _mounted(volume, sector) as card:
        for path in sorted(folder.rglob("*")):
            name = f"/{path.relative_to(folder).as_posix()}"
            if path.is_dir():
                card.makedirs(name, exist_ok=True)
                continue
            card.write_file(name, path.read_bytes())
            # FatFs reports a full volume only as a short write.
            if card.stat(name)["size"] != path.stat().st_size:
                room = f"this target's card of {len(volume) // 2**20} MB"
                raise BadInput(f"the card's files do not fit on {room}, at {name}")


def copy_from_volume(volume: bytearray, sector: int, folder: Path) -> None:
    """Replaces the folder, once all has been read."""
    with _mounted(volume, sector) as card:
        contents = {
            Path(below.lstrip("/")): {name: card.read_file(f"{below}/{name}") for name in names}
            for below, _, names in card.walk("/")
        }
    shutil.rmtree(folder)
    for below, files in contents.items():
        (folder / below).mkdir(exist_ok=True)
        for name, content in files.items():
            (folder / below / name).write_bytes(content)


def _sector_offsets(partition: bytes) -> list[int]:
    """Where ESP-IDF's wear levelling has put each sector of the volume.

    The partition ends in two copies of a state and a sector of settings. One spare sector wanders
    through the rest: the state has a record for each of its moves, and counts its whole rounds.
    """
    total = len(partition) // FLASH_SECTOR
    state_sectors = -(-(_STATE_HEAD + total * _RECORD) // FLASH_SECTOR)
    count = total - 2 * state_sectors - 2
    state = partition[(count + 1) * FLASH_SECTOR :]
    (rounds,) = struct.unpack_from("<I", state, 8)
    records = (state[_STATE_HEAD + move * _RECORD :][:_RECORD] for move in range(count))
    spare = next((move for move, each in enumerate(records) if each == b"\xff" * _RECORD), count)
    places = ((sector - rounds) % count for sector in range(count))
    return [(place + (place >= spare)) * FLASH_SECTOR for place in places]


def volume_in(partition: bytes) -> bytearray:
    return bytearray().join(partition[at : at + FLASH_SECTOR] for at in _sector_offsets(partition))


def with_volume(partition: bytes, volume: bytearray) -> bytearray:
    changed = bytearray(partition)
    for index, at in enumerate(_sector_offsets(partition)):
        changed[at : at + FLASH_SECTOR] = volume[index * FLASH_SECTOR : (index + 1) * FLASH_SECTOR]
    return changed
