"""Leaves the flash filesystem as a new, a damaged or a long-used device has it."""

import random
from itertools import count

from nimbus_model.board.flash import FlashImage, partitions
from nimbus_model.board.kernel import Kernel
from nimbus_model.board.littlefs_volume import LittlefsVolume
from nimbus_model.board.profile import n16r8

_BLOCK = 4096


def _fill(image: FlashImage) -> None:
    volume = LittlefsVolume(image, Kernel(), n16r8())
    if not volume.mount():
        volume.format()
    try:
        names = (f"/filler{number}.bin" for number in count())
        # Each in a file of its own, because appending to a file needs a spare block.
        for blocks in (256, 64, 16, 4, 1):
            while volume.append(next(names), bytes(blocks * _BLOCK)):
                pass
    finally:
        volume.unmount()


def put_in_condition(image: FlashImage, condition: str, seed: int) -> None:
    partition = partitions()["littlefs"]
    if condition == "blank":
        image.write(partition.offset, b"\xff" * partition.size)
    elif condition == "corrupt":
        # Both copies of the superblock: littlefs survives the loss of one.
        image.write(partition.offset, random.Random(seed).randbytes(2 * _BLOCK))
    else:
        _fill(image)
