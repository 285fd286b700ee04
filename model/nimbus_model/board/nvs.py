"""NVS with the real one's limits. Each write replaces the partition in one step."""

from nimbus_model.board import nvs_format
from nimbus_model.board.flash import FlashImage, partitions
from nimbus_model.board.kernel import Kernel
from nimbus_model.board.profile import Profile
from nimbus_model.board.tripwire import Tripwire

_NAME_MAX = 15
_STRING_LIMIT = 4000


class Nvs:
    def __init__(
        self, image: FlashImage, kernel: Kernel, profile: Profile, tripwire: Tripwire
    ) -> None:
        self._tripwire = tripwire
        self._image, self._kernel, self._profile = image, kernel, profile
        self._partition = partitions()["nvs"]
        self._contents = nvs_format.decode(image.read(*self._partition))

    def get(self, space: str, key: str, kind: int = nvs_format.STRING) -> bytes:
        value = self._contents.get((space, key))
        return value.data if value and value.type == kind else b""

    def set(self, space: str, key: str, data: bytes, kind: int = nvs_format.STRING) -> bool:
        value = nvs_format.Value(kind, data)
        if max(len(space), len(key)) > _NAME_MAX:
            return False
        if kind == nvs_format.STRING and len(data) >= _STRING_LIMIT:
            return False
        if self._contents.get((space, key)) == value:
            return True
        self._kernel.spend_us(self._profile.nvs_write_us)
        return self._store("set", {**self._contents, (space, key): value})

    def erase(self, space: str) -> bool:
        self._kernel.spend_us(self._profile.nvs_write_us)
        return self._store(
            "erase", {name: value for name, value in self._contents.items() if name[0] != space}
        )

    def _store(self, call: str, changed: nvs_format.Contents) -> bool:
        if self._tripwire.storage_fails("nvs", call):
            return False
        try:
            encoded = nvs_format.encode(changed, self._partition.size)
        except nvs_format.NvsFull:
            return False
        self._tripwire.count_atomic_write("NVS")
        self._image.write(self._partition.offset, encoded)
        self._contents = changed
        return True
