"""Tells a copy of the firmware that is older than the harness."""

from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.files import read_text
from nimbus_model.sources import FIRMWARE_DIR

REVISION_FILE = "port/REVISION"


def revision_of(firmware: Path) -> int:
    path = firmware / REVISION_FILE
    # The first release had no such file.
    text = read_text(path, 100).strip() if path.exists() else "1"
    if not text.isdecimal():
        raise BadInput(f"{path}: expected a number")
    return int(text)


def is_outdated(firmware: Path) -> bool:
    return revision_of(firmware) < revision_of(FIRMWARE_DIR)
