"""One session of the chat service: a journal of its exchanges, named by the SHA-1 of its id."""

import hashlib
from collections.abc import Callable

from nimbus_model.board.board import Board
from nimbus_model.firmware.store.journal import Journal
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import parse_integer

_WINDOW = 16 * 1024
_RESERVE = 1024 * 1024


def key_of(session_id: bytes) -> str:
    return hashlib.sha1(session_id).hexdigest()


def chat_journal(board: Board, stem: str, options: Options) -> Journal:
    path = f"{'/mem' if board.card else '/data'}/chat/{stem}.jsonl"
    return Journal(board, board.card or board.flash, path, options)


class Episodes:
    def __init__(self, board: Board, key: str, options: Options) -> None:
        self._volume = board.card or board.flash
        self._journal = chat_journal(board, key, options)

    def exists(self) -> bool:
        return self._journal.size() > 0

    def open(self, take_number: Callable[[], int]) -> int | None:
        if not ((self.exists() or self._has_room()) and self._journal.open()):
            return None
        number = None

        def find_number(record: json.Object, offset: int, length: int) -> bool:
            nonlocal number
            return (number := json.integer(record, "session_id")) is None

        if not self._journal.read(find_number):
            return None
        if number is not None:
            return number
        number = take_number()
        return None if self._journal.append(json.dump({"session_id": number})) is None else number

    def append(self, episode: json.Object) -> str:
        line = json.dump(episode)
        offset = self._journal.append(line) if self._has_room() else None
        return "" if offset is None else f"{offset}:{len(line)}"

    def read(self, place: str) -> json.Json:
        offset, length = map(parse_integer, place.partition(":")[::2])
        if (
            offset is None
            or length is None
            or not 0 <= offset < offset + length <= self._journal.size()
        ):
            return None
        return self._journal.read_at(offset, length)

    def newest(self, count: int) -> list[json.Object] | None:
        found: list[json.Object] = []

        def take(record: json.Object, offset: int, length: int) -> bool:
            found.extend([record] if "id" in record else [])
            return len(found) < count

        end, window = self._journal.size(), _WINDOW
        while end > 0 and len(found) < count:
            if (reached := self._journal.read_backwards(max(0, end - window), end, take)) is None:
                return None
            end, window = reached, window * 2 if reached == end else window
        return found

    def _has_room(self) -> bool:
        return self._volume.free_bytes() >= _RESERVE
