"""Audio on its way in or out. It waits on flash, so that its length costs no RAM."""

from nimbus_model.board.volume import Volume
from nimbus_model.firmware.net.http_client import StoredFile
from nimbus_model.firmware.store.journal import make_parent_folders
from nimbus_model.firmware.store.options import Options

INCOMING = "/data/incoming.audio"
OUTGOING = "/data/outgoing.audio"
_BYTES_MAX = 2 * 1024 * 1024
_CHUNK = 16 * 1024
_FLASH_RESERVE = 256 * 1024


class Spool:
    def __init__(self, flash: Volume, path: str, options: Options) -> None:
        self._flash, self._path = flash, path
        flash.remove(path)
        make_parent_folders(flash, path, options)
        self._room = min(_BYTES_MAX, flash.free_bytes() - _FLASH_RESERVE)
        self._size, self._pending, self._is_whole = 0, b"", True

    def take(self, data: bytes) -> bool:
        self._size += len(data)
        self._pending += data
        self._is_whole &= self._size <= self._room
        while len(self._pending) >= _CHUNK and self._is_whole:
            self._flush()
        return self._is_whole

    def finish(self) -> StoredFile | None:
        self._flush()
        is_usable = self._is_whole and self._size
        return StoredFile(self._flash, self._path, self._size) if is_usable else None

    def _flush(self) -> None:
        chunk, self._pending = self._pending[:_CHUNK], self._pending[_CHUNK:]
        self._is_whole = self._is_whole and self._flash.append(self._path, chunk)
