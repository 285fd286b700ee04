"""A volume whose calls fail when the tripwire says so, as on a worn flash or a loose card."""

from nimbus_model.board.kernel import Kernel
from nimbus_model.board.tripwire import Tripwire
from nimbus_model.board.volume import Volume


class FallibleVolume:
    def __init__(self, real: Volume, counter: str, kernel: Kernel, tripwire: Tripwire) -> None:
        self._real, self._counter, self._kernel, self._tripwire = real, counter, kernel, tripwire
        self._is_failing = False

    def size(self, path: str) -> int | None:
        return None if self._fails("size") else self._real.size(path)

    def read(self, path: str, offset: int, length: int) -> bytes | None:
        return None if self._fails("read") else self._real.read(path, offset, length)

    def append(self, path: str, data: bytes) -> bool:
        was_failing = self._is_failing
        if not self._fails("append"):
            return self._real.append(path, data)
        # On FAT a failed append leaves a part of its data.
        if self._counter == "card" and not was_failing:
            self._real.append(path, data[: len(data) // 2])
        return False

    def rename(self, old: str, new: str) -> bool:
        return not self._fails("rename") and self._real.rename(old, new)

    def remove(self, path: str) -> bool:
        return not self._fails("remove") and self._real.remove(path)

    def make_folder(self, path: str) -> bool:
        return not self._fails("make_folder") and self._real.make_folder(path)

    def names(self, folder: str) -> list[str] | None:
        return None if self._fails("list") else self._real.names(folder)

    def free_bytes(self) -> int:
        return 0 if self._fails("free_bytes") else self._real.free_bytes()

    def _fails(self, call: str) -> bool:
        self._is_failing = fails = self._tripwire.storage_fails(self._counter, call)
        if fails:
            # Or a firmware that tries again at once would stop the clock.
            self._kernel.sleep_ms(1)
        return fails
