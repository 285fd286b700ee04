"""What the firmware may assume of a filesystem. Each call is durable when it returns."""

from typing import Protocol


class Volume(Protocol):
    def size(self, path: str) -> int | None: ...

    def read(self, path: str, offset: int, length: int) -> bytes | None:
        """Exactly `length` bytes, or nothing."""

    def append(self, path: str, data: bytes) -> bool:
        """Creates the file, but not its folder."""

    def rename(self, old: str, new: str) -> bool:
        """Replaces an existing file on flash, and fails on a card."""

    def remove(self, path: str) -> bool: ...

    def make_folder(self, path: str) -> bool: ...

    def names(self, folder: str) -> list[str] | None: ...

    def free_bytes(self) -> int: ...
