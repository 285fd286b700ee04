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

_SECTOR = 512

T = TypeVar("T")


class CardVolume:
    def __init__(self, root: Path, kernel: Kernel, profile: Profile) -> None:
        self._root, self._kernel, self._profile = str(root), kernel, profile
        self._lock = Mutex(kernel)

    def size(self, path: str) -> int | None:
        info = self._operate(lambda: os.stat(self._root + path), None)
        return info.st_size if info and stat.S_ISREG(info.st_mode) else None

    def read(self, path: str, offset: int, length: int) -> bytes | None:
        def read_file() -> bytes | None:
            self._kernel.spend_us(length * self._profile.card_read_ns_per_byte // 1000)
            with open(self._root + path, "rb", buffering=0) as file:
                file.seek(offset)
                data = file.read(length)
            return data if len(data) == length else None

        return self._operate(read_file, None)

    def append(self, path: str, data: bytes) -> bool:
        def write_sectors() -> bool:
            with open(self._root + path, "ab", buffering=0) as file:
                done = 0
                while done < len(data):
                    self._kernel.spend_us(self._profile.card_write_ns_per_byte * _SECTOR // 1000)
                    done += file.write(data[done : done + _SECTOR - file.tell() % _SECTOR])
            return True

        return self._operate(write_sectors, False)

    def rename(self, old: str, new: str) -> bool:
        def rename_if_free() -> bool:
            is_free = not os.path.exists(self._root + new)
            if is_free:
                os.rename(self._root + old, self._root + new)
            return is_free

        return self._operate(rename_if_free, False)

    def remove(self, path: str) -> bool:
        return self._succeeds(lambda: os.remove(self._root + path))

    def make_folder(self, path: str) -> bool:
        return self._succeeds(lambda: Path(self._root + path).mkdir(exist_ok=True))

    def names(self, folder: str) -> list[str]:
        return self._operate(lambda: os.listdir(self._root + folder), [])

    def free_bytes(self) -> int:
        def count() -> int:
            files = (path for path in Path(self._root).rglob("*") if path.is_file())
            return max(self._profile.card_bytes - sum(path.stat().st_size for path in files), 0)

        return self._operate(count, 0)

    def _succeeds(self, operation: Callable[[], object]) -> bool:
        return self._operate(lambda: operation() is None, False)

    def _operate(self, operation: Callable[[], T], failure: T) -> T:
        with self._lock:
            self._kernel.spend_us(self._profile.card_access_us)
            try:
                return operation()
            except OSError:
                return failure
