"""The ESP32-S3 image that the user names, or the one built from their sources."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nimbus_emu.errors import BadInput, TargetUnavailable
from nimbus_emu.targets.esp32s3_build import ELF_NAME, IMAGE_NAME, build_esp32s3, require_idf
from nimbus_emu.targets.image import check_elf, read_image
from nimbus_emu.targets.options import Choice
from nimbus_model.sources import FIRMWARE_DIR


class ChosenImage(NamedTuple):
    path: Path
    # How to name it in a summary.
    firmware: str
    elf: Path | None


def chosen_image(choice: Choice, variant: str) -> ChosenImage:
    if not choice.image:
        folder = build_esp32s3(choice.firmware or FIRMWARE_DIR, variant)
        return ChosenImage(
            folder / IMAGE_NAME, choice.describe_build(folder.name), folder / ELF_NAME
        )
    read_image(choice.image)
    elf = choice.elf
    if elf:
        check_elf(elf, choice.image)
    elif choice.image.name == IMAGE_NAME:
        # Where `build esp32s3` has put it.
        with suppress(BadInput):
            check_elf(built := choice.image.with_name(ELF_NAME), choice.image)
            elf = built
    return ChosenImage(choice.image, f"the image {choice.image}", elf)


def usable_with_an_image() -> str:
    """For `doctor`, once the emulator is known to be there."""
    try:
        require_idf()
    except TargetUnavailable as objection:
        return f"usable with --image; building one {objection}"
    return "usable"
