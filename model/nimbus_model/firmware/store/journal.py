"""A file of JSON lines under a version header: the one format of everything stored in files."""

import re
from collections.abc import Callable, Iterable

from nimbus_model.board.board import Board
from nimbus_model.board.volume import Volume
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json

VERSION = 1
_HEADER = b'{"version":1}\n'
_HEADER_MAX = 64
_VERSION_LINE = re.compile(rb'\{"version":([0-9]{1,18})[,}]')
_RESERVE = 96 * 1024
_CHUNK = 16 * 1024

# Takes a record, its offset and its length. Returns false to stop.
Visitor = Callable[[json.Object, int, int], bool]


def _visit_line(line: bytes, offset: int, visit: Visitor) -> bool:
    record = json.parse(line)
    return not isinstance(record, dict) or "version" in record or visit(record, offset, len(line))


def is_nearly_full(volume: Volume) -> bool:
    # A call that fails also gives 0, and old history is dropped on this answer.
    return (volume.free_bytes() or volume.free_bytes()) < _RESERVE


def is_surely_missing(volume: Volume, path: str) -> bool:
    """A `size` that fails may be an error. Only a listing shows that a file is not there."""
    while path:
        path, _, name = path.rpartition("/")
        if (names := volume.names(path or "/")) is not None:
            return name not in names
    return False


def make_parent_folders(volume: Volume, path: str, options: Options) -> None:
    if options.make_parent_dirs:
        for slash in re.finditer("(?<=.)/", path):
            volume.make_folder(path[: slash.start()])


class Journal:
    def __init__(self, board: Board, volume: Volume, path: str, options: Options) -> None:
        self._board, self._volume, self._options = board, volume, options
        self.path, self._draft_path = path, path + ".new"
        self._clean_end: int | None = None
        self._must_exist = False

    def size(self) -> int:
        return self._volume.size(self.path) or 0

    def open(self) -> bool:
        volume = self._volume
        if volume.size(self.path) is not None:
            if volume.size(self._draft_path) is not None and not volume.remove(self._draft_path):
                return False
        elif not self._restore_or_create():
            return self._fail(f"cannot create {self.path}")
        self._must_exist = True
        header = _VERSION_LINE.match(
            volume.read(self.path, 0, min(self.size(), _HEADER_MAX)) or b""
        )
        if header and int(header[1]) > VERSION:
            return self._fail(f"{self.path} comes from newer firmware and is left alone")
        return True

    def read(self, visit: Visitor) -> bool:
        end, offset, pending = self._volume.size(self.path), 0, b""
        if end is None:
            return not self._must_exist and is_surely_missing(self._volume, self.path)
        for loaded in range(0, end, _CHUNK):
            chunk = self._volume.read(self.path, loaded, min(_CHUNK, end - loaded))
            if chunk is None:
                return False
            lines = (pending + chunk).split(b"\n")
            pending = lines.pop() if loaded + _CHUNK < end else b""
            for line in lines:
                if line and not _visit_line(line, offset, visit):
                    return True
                offset += len(line) + 1
        return True

    def read_backwards(self, start: int, end: int, visit: Visitor) -> int | None:
        window = self._volume.read(self.path, start, end - start)
        if window is None:
            return None
        reached, left = end, len(window)
        while left:
            left -= window[left - 1] == ord("\n")
            line_at = window.rfind(b"\n", 0, left) + 1
            if line_at == 0 and start > 0:
                break
            reached = start + line_at
            if not _visit_line(window[line_at:left], reached, visit):
                break
            left = line_at
        return reached

    def read_at(self, offset: int, length: int) -> json.Json:
        return json.parse(self.bytes_at(offset, length))

    def bytes_at(self, offset: int, length: int) -> bytes:
        return self._volume.read(self.path, offset, length) or b""

    def append(self, record: bytes) -> int | None:
        in_doubt = self._clean_end is None
        end = self._find_end() if in_doubt else self._clean_end
        if not end:
            lead = _HEADER
        else:
            lead = b"\n" if in_doubt and self._volume.read(self.path, end - 1, 1) != b"\n" else b""
        self._clean_end = None
        if end is None or not self._volume.append(self.path, lead + record + b"\n"):
            self._fail(f"cannot write {self.path}")
            return None
        self._clean_end = end + len(lead) + len(record) + 1
        return end + len(lead)

    def rewrite(self, records: Iterable[json.Object]) -> bool:
        volume, draft = self._volume, self._draft_path
        self._clean_end = None
        if not self.open():
            return False
        if not self._options.atomic_saves:
            saved = self._write_all(self.path, records)
        elif saved := self._write_all(draft, records):
            saved = volume.rename(draft, self.path) or (
                volume.size(draft) is not None
                and volume.remove(self.path)
                and volume.rename(draft, self.path)
            )
        else:
            volume.remove(draft)
        return saved or self._fail(f"cannot write {self.path}")

    def remove(self) -> bool:
        self._clean_end, self._must_exist = None, False
        return self._volume.remove(self.path)

    def _restore_or_create(self) -> bool:
        """A card that is out makes a file look missing. Only a listing shows that it is."""
        volume, (folder, _, name) = self._volume, self.path.rpartition("/")
        make_parent_folders(volume, self.path, self._options)
        names = volume.names(folder)
        if names is None or name in names:
            return names is not None
        if f"{name}.new" in names:
            return volume.rename(self._draft_path, self.path)
        return volume.append(self.path, _HEADER)

    def _find_end(self) -> int | None:
        if (end := self._volume.size(self.path)) is not None:
            return end
        return self._volume.size(self.path) if self._restore_or_create() else None

    def _write_all(self, path: str, records: Iterable[json.Object]) -> bool:
        self._volume.remove(path)
        chunk, written = _HEADER, 0
        for record in records:
            chunk += json.dump(record) + b"\n"
            if len(chunk) >= _CHUNK:
                if not self._volume.append(path, chunk):
                    return False
                chunk, written = b"", written + len(chunk)
        return self._volume.append(path, chunk) and self._volume.size(path) == written + len(chunk)

    def _fail(self, message: str) -> bool:
        self._board.log("E", "journal", message)
        return False
