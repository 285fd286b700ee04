"""A folder on the card whose files are replaced whole, by way of the name "+name"."""

import re

from nimbus_model.board.volume import Volume
from nimbus_model.firmware.net.http_client import StoredFile
from nimbus_model.firmware.store.journal import is_surely_missing, make_parent_folders
from nimbus_model.firmware.store.options import Options

_PLAIN = re.compile(r"(?!\.)[a-z0-9_.-]+(?<!\.)")


def is_plain_name(name: str, bytes_max: int) -> bool:
    return len(name) <= bytes_max and bool(_PLAIN.fullmatch(name))


def read_part(file: StoredFile, offset: int, length: int) -> bytes | None:
    length = min(length, file.size - offset)
    return file.volume.read(file.path, offset, length) if length > 0 else b""


class Shelf:
    def __init__(self, card: Volume, folder: str) -> None:
        self._card, self._folder = card, folder

    def find(self, name: str) -> StoredFile | None:
        for path in (self._path(f"+{name}"), self._path(name)):
            if (size := self._card.size(path)) is not None:
                return StoredFile(self._card, path, size)
        return None

    def surely_lacks(self, name: str) -> bool:
        return all(is_surely_missing(self._card, self._path(each)) for each in (f"+{name}", name))

    def names(self) -> list[str]:
        found = {name.removeprefix("+") for name in self._card.names(self._folder) or ()}
        return sorted(filter(_PLAIN.fullmatch, found))

    def put(self, name: str, content: bytes, options: Options) -> bool:
        card, draft = self._card, self._path("+")
        make_parent_folders(card, draft, options)
        card.remove(draft)
        if self._settle(name) and card.append(draft, content) and card.rename(draft, draft + name):
            self._settle(name)
            return True
        card.remove(draft)
        return False

    def remove(self, name: str) -> bool:
        return self._settle(name) and self._card.remove(self._path(name))

    def _path(self, name: str) -> str:
        return f"{self._folder}/{name}"

    def _settle(self, name: str) -> bool:
        if self._card.size(self._path(f"+{name}")) is None:
            return is_surely_missing(self._card, self._path(f"+{name}"))
        self._card.remove(self._path(name))
        return self._card.rename(self._path(f"+{name}"), self._path(name))
