"""ESP32-S3 flash images: reading one, and laying it over a device's state."""

import shutil
from contextlib import closing, suppress
from pathlib import Path

from nimbus_emu.console.backtrace import Elf
from nimbus_emu.errors import BadInput, TargetUnavailable
from nimbus_emu.files import read_bytes
from nimbus_emu.targets import fat_card
from nimbus_emu.targets.base import Hardware
from nimbus_emu.targets.state import State
from nimbus_model.board.flash import FlashImage, partitions
from nimbus_model.board.profile import n16r8

ERASED = b"\xff"
_IMAGE_MAGIC = b"\xe9"
_CHIP_ID_AT, _ESP32_S3 = 12, 9
_TABLE_AT = 0x8000
_APP_MAGIC, _ELF_DIGEST_AT = b"\x32\x54\xcd\xab", 144
_SD_BYTES = 64 * 2**20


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


def check_elf(elf: Path, image_path: Path) -> None:
    """Another build's symbols would give a backtrace that looks right and is not."""
    digest, image = bytes.fromhex(Elf(elf).digest), read_image(image_path)
    described = (at for at in range(32, len(image), 0x10000) if image.startswith(_APP_MAGIC, at))
    digests = {image[at + _ELF_DIGEST_AT :][:32] for at in described} - {bytes(32)}
    if digests and digest not in digests:
        raise BadInput(f"{elf}: not the ELF file that {image_path} was made from")


class FlashedState(State):
    """A private flash that holds the image, and any stored data that the device starts from.

    The card's files move into the image's `card` partition, and back when the state is kept.
    """

    def __init__(self, image_path: Path, hardware: Hardware, has_slot: bool = False) -> None:
        """With `has_slot`, an image that has no such partition gets `sd_image` instead."""
        image = bytearray(read_image(image_path))
        super().__init__(hardware)
        self._is_kept = False
        self.sd_image: Path | None = None
        try:
            with closing(FlashImage(self.flash)) as flash:
                self._take_stored_data(image, flash, hardware)
                self._insert_card(image, has_slot)
                flash.write(0, bytes(image))
            if self.card and not self.sd_image:
                # After a kill, the next run would lay these over the partition's newer files.
                shutil.rmtree(self.card)
                self.card.mkdir()
        except BaseException:
            self.close()
            raise
        self._is_kept = hardware.state_dir is not None

    def close(self) -> None:
        try:
            if self._is_kept and self.card:
                self._take_card_back(self.card)
        finally:
            super().close()

    def _take_stored_data(self, image: bytearray, flash: FlashImage, hardware: Hardware) -> None:
        is_prepared = hardware.files or hardware.flash or hardware.start_from
        for name in ("nvs", "littlefs", "card") if is_prepared or self.read_settings() else ():
            offset, size = partitions()[name]
            # The state's flash is a sparse file, and an unwritten part reads as zeros.
            if (stored := flash.read(offset, size)) != bytes(size):
                image[offset : offset + size] = stored

    def _insert_card(self, image: bytearray, has_slot: bool) -> None:
        offset, size = partitions()["card"]
        partition = bytes(image[offset : offset + size])
        if not self.card:
            image[offset : offset + size] = ERASED * size
        elif has_slot and partition == ERASED * size:
            volume = fat_card.new_sd_card(_SD_BYTES)
            fat_card.copy_to_volume(self.card, volume, fat_card.SD_SECTOR)
            self.sd_image = self.scratch_folder() / "card.img"
            self.sd_image.write_bytes(volume)
        elif any(self.card.iterdir()):
            volume = fat_card.volume_in(partition)
            fat_card.copy_to_volume(self.card, volume, fat_card.FLASH_SECTOR)
            image[offset : offset + size] = fat_card.with_volume(partition, volume)

    def _take_card_back(self, folder: Path) -> None:
        if self.sd_image:
            volume = bytearray(self.sd_image.read_bytes())
            return fat_card.copy_from_volume(volume, fat_card.SD_SECTOR, folder)
        offset, size = partitions()["card"]
        # A partition that cannot be read stays as it is, so nothing is lost.
        with closing(FlashImage(self.flash)) as flash, suppress(BadInput, TargetUnavailable):
            volume = fat_card.volume_in(flash.read(offset, size))
            fat_card.copy_from_volume(volume, fat_card.FLASH_SECTOR, folder)
            flash.write(offset, bytes(size))


def flashed_state(image_path: Path, hardware: Hardware) -> State:
    return FlashedState(image_path, hardware)
