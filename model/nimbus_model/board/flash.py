"""The flash chip, as a sparse image file divided by the firmware's partition table."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from nimbus_model.sources import FIRMWARE_DIR


class Partition(NamedTuple):
    offset: int
    size: int


@cache
def partitions() -> dict[str, Partition]:
    lines = (FIRMWARE_DIR / "app" / "partitions.csv").read_text(encoding="utf-8").splitlines()
    rows = csv.reader((line for line in lines if not line.startswith("#")), skipinitialspace=True)
    return {name: Partition(int(offset, 0), int(size, 0)) for name, _, _, offset, size in rows}


class FlashImage:
    """A hole in the file reads as zeros, which neither littlefs nor NVS takes for data."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("r+b", buffering=0)

    def read(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(size)

    def write(self, offset: int, data: bytes) -> None:
        self._file.seek(offset)
        self._file.write(data)

    def close(self) -> None:
        self._file.close()
