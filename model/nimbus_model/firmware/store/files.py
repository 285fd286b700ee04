"""The owner's documents on the card, each named "project/name"."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Self

from nimbus_model.board.volume import Volume
from nimbus_model.firmware.net.http_client import StoredFile
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.store.shelf import Shelf, is_plain_name, read_part
from nimbus_model.firmware.util.assets import limit
from nimbus_model.firmware.util.text import cap_utf8, lowercase, repair_utf8

PROJECT_MAX = limit("project_name")
_NAME_MAX = limit("file_name")
_FOLDER = "/mem/files"
_FILES_MAX = 256


class FileName(NamedTuple):
    project: str
    name: str

    def __str__(self) -> str:
        return f"{self.project}/{self.name}"

    @classmethod
    def of(cls, project: str, name: str) -> Self | None:
        project, name = lowercase(project), lowercase(name)
        is_plain = is_plain_name(project, PROJECT_MAX) and is_plain_name(name, _NAME_MAX)
        return cls(project, name) if is_plain else None

    @classmethod
    def of_both(cls, both: str) -> Self | None:
        return cls.of(*both.partition("/")[::2])


def plain_name_for(title: str) -> str:
    return re.sub(rb"[^a-z0-9_-]", b"-", lowercase(title).encode()).decode()


def read_text(file: StoredFile, offset: int, bytes_max: int) -> str | None:
    part = read_part(file, offset, bytes_max + 3)
    return None if part is None else cap_utf8(repair_utf8(part).replace("\0", "?"), bytes_max)


class Files:
    def __init__(self, card: Volume, options: Options) -> None:
        self._card, self._options = card, options

    def find(self, name: FileName) -> StoredFile | None:
        return self._shelf(name.project).find(name.name)

    def surely_lacks(self, name: FileName) -> bool:
        return self._shelf(name.project).surely_lacks(name.name)

    def save(self, name: FileName, content: str) -> str:
        if not self.find(name) and len(list(self.names())) >= _FILES_MAX:
            return "the store holds its 256 files; delete one"
        stored = self._shelf(name.project).put(name.name, content.encode(), self._options)
        return "" if stored else "it could not be stored"

    def remove(self, name: FileName) -> bool:
        return self._shelf(name.project).remove(name.name)

    def names(self, wanted: str = "") -> Iterator[FileName]:
        for project in Shelf(self._card, _FOLDER).names():
            for name in self._shelf(project).names() if lowercase(wanted) in ("", project) else ():
                if both := FileName.of(project, name):
                    yield both

    def _shelf(self, project: str) -> Shelf:
        return Shelf(self._card, f"{_FOLDER}/{project}")
