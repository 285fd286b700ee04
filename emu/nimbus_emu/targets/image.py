"""ESP32-S3 flash images: reading one, and laying it over a device's state."""

from contextlib import closing
from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.files import read_bytes
from nimbus_emu.targets.base import Hardware
from nimbus_emu.targets.state import State
from nimbus_model.board.flash import FlashImage, partitions
from nimbus_model.board.profile import n16r8

ERASED = b"\xff"
_IMAGE_MAGIC = b"\xe9"
_CHIP_ID_AT, _ESP32_S3 = 12, 9
_TABLE_AT = 0x8000


def read_image(path: Path) -> bytes:
    """The image, filled up to the size of the flash."""
    image = read_bytes(path, n16r8().flash_bytes)
    how = "make one with `nimbus-emu build esp32s3` or `idf.py merge-bin`"
    if not image.startswith(_IMAGE_MAGIC) or len(image) <= _TABLE_AT:
        raise BadInput(f"{path}: not a flash image with a bootloader at 0; {how}")
    if image[_CHIP_ID_AT] != _ESP32_S3:
        raise BadInput(f"{path}: built for chip id {image[_CHIP_ID_AT]}, not for the ESP32-S3")
    if b"\xaa\x50" not in (image[at : at + 2] for at in range(_TABLE_AT, 0x20000, 0x1000)):
        raise BadInput(f"{path}: an app without bootloader and partition table; {how}")
    return image.ljust(n16r8().flash_bytes, ERASED)


def flashed_state(image_path: Path, hardware: Hardware) -> State:
    """A private flash that holds the image, and any stored data that the device starts from."""
    image, state = bytearray(read_image(image_path)), State(hardware)
    try:
        if state.card and any(state.card.iterdir()):
            raise BadInput(
                "this target's card is a flash partition, and cannot start from card files"
            )
        with closing(FlashImage(state.flash)) as flash:
            for name in ("nvs", "littlefs", "card") if state.read_settings() else ():
                offset, size = partitions()[name]
                # State from `model` or `native` has nothing in the card partition.
                if (stored := flash.read(offset, size)) != bytes(size):
                    image[offset : offset + size] = stored
            if not hardware.has_card:
                offset, size = partitions()["card"]
                image[offset : offset + size] = ERASED * size
            flash.write(0, bytes(image))
    except BaseException:
        state.close()
        raise
    return state
