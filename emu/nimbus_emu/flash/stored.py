"""What the readers of the three filesystems have in common."""

from collections.abc import Callable
from dataclasses import dataclass

from nimbus_emu.errors import BadInput

# Names from the root down. They are as stored, so one may hold a slash or be `..`.
Names = tuple[str, ...]


def path_of(names: Names) -> str:
    return "/" + "/".join(names)


@dataclass(frozen=True)
class StoredFile:
    names: Names
    size: int
    read: Callable[[], bytes]
    is_secret: bool = False

    @property
    def path(self) -> str:
        return path_of(self.names)


class Absent(BadInput):
    """There is no filesystem to read, which unlike damage is normal for some devices."""


def is_blank(partition: bytes) -> bool:
    """Erased flash reads as ones, and a hole in a sparse image as zeros."""
    return not partition.translate(None, b"\x00\xff")
