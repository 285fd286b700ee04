"""The SD card: a host folder that gives no more than FAT does.

A rename does not replace, and a write lands a sector at a time, so a power cut can leave a part.
"""

import os
import stat
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from nimbus_model.board.kernel import Kernel, Mutex
from nimbus_model.board.profile import Profile
from nimbus_model.board.tripwire import Tripwire

_SECTOR = 512
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)

T = TypeVar("T")


class CardVolume:
    def __init__(
        self, root: Path, kernel: Kernel, profile: Profile, tripwire: Tripwire | None = None
    ) -> None:
        self._tripwire = tripwire or Tripwire()
        self._root, self._kernel, self._profile = str(root), kernel, profile
        self._lock = Mutex(kernel)
        nested = (path for path in root.glob("*/**/*") if path.is_file())
        self._in_folders = sum(path.stat().st_size for path in nested)

    def size(self, path: str) -> int | None:
        info = self._operate(lambda: os.stat(self._root + path), None)
        return info.st_size if info and stat.S_ISREG(info.st_mode) else None

    def read(self, path: str, offset: int, length: int) -> bytes | None:
        def read_file() -> bytes | None:
            self._kernel.spend_us(length * self._profile.card_read_ns_per_byte // 1000)
            # Not open(), whose extra system calls count at two dozen reads a turn.
            file = os.open(self._root + path, _READ_FLAGS)
            try:
                os.lseek(file, offset, os.SEEK_SET)
                data = os.read(file, length)
            finally:
                os.close(file)
            return data if len(data) == length else None

        return self._operate(read_file, None)

    def append(self, path: str, data: bytes) -> bool:
        def write_sectors() -> bool:
            with open(self._root + path, "ab", buffering=0) as file:
                done, fits = 0, data[: self._count_free()]
                while done < len(fits):
                    self._kernel.spend_us(self._profile.card_write_ns_per_byte * _SECTOR // 1000)
                    piece = fits[done : done + _SECTOR - file.tell() % _SECTOR]
                    written = file.write(self._tripwire.part_written("card sector", piece))
                    self._tripwire.check_power()
                    done += written
                    self._in_folders += written
            return done == len(data)

        return self._operate(write_sectors, False)

    def rename(self, old: str, new: str) -> bool:
        def rename_if_free() -> bool:
            is_free = not os.path.exists(self._root + new)
            if is_free:
                self._tripwire.count_atomic_write("card rename")
                os.rename(self._root + old, self._root + new)
            return is_free

        return self._operate(rename_if_free, False)

    def remove(self, path: str) -> bool:
        def remove_file() -> None:
            size = os.path.getsize(self._root + path)
            self._tripwire.count_atomic_write("card removal")
            os.remove(self._root + path)
            self._in_folders -= size

        return self._succeeds(remove_file)

    def make_folder(self, path: str) -> bool:
        return self._succeeds(lambda: Path(self._root + path).mkdir(exist_ok=True))

    def names(self, folder: str) -> list[str] | None:
        return self._operate(lambda: os.listdir(self._root + folder), None)

    def free_bytes(self) -> int:
        return self._operate(self._count_free, 0)

    def _count_free(self) -> int:
        """The firmware's files are tallied. Those at the top are others', and come and go."""
        with os.scandir(self._root) as entries:
            at_top = sum(entry.stat().st_size for entry in entries if entry.is_file())
        return max(self._profile.card_bytes - self._in_folders - at_top, 0)

    def _succeeds(self, operation: Callable[[], object]) -> bool:
        return self._operate(lambda: operation() is None, False)

    def _operate(self, operation: Callable[[], T], failure: T) -> T:
        with self._lock:
            self._kernel.spend_us(self._profile.card_access_us)
            try:
                return operation()
            except OSError:
                return failure
