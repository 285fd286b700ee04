"""Everything that was said: a journal a day on a card, or one for each hundred rows on flash."""

import sys
from collections import deque
from functools import partial
from itertools import islice
from typing import NamedTuple

from nimbus_model.board.board import Board
from nimbus_model.firmware.store.journal import Journal
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.calendar import format_time
from nimbus_model.firmware.util.text import cap_utf8, parse_integer

_CARD_INDEX_ROWS = 4000
_FLASH_ROWS = 500
_FLASH_SEGMENT_ROWS = 100
_FLASH_RESERVE = 96 * 1024
_TEXT_MAX = 16 * 1024
_SCAN_BYTES = 256 * 1024
_SCAN_FILES = 64


class Entry(NamedTuple):
    session: str
    role: str
    text: str
    ref: str
    time: int


class _Row(NamedTuple):
    segment: int
    offset: int
    length: int
    session: str


def _digits_of(text: str) -> int | None:
    digits = text.replace("-", "")
    return parse_integer(digits) if len(digits) == 8 else None


class History:
    def __init__(self, board: Board, options: Options) -> None:
        self._board, self._options = board, options
        self._on_card = board.card is not None
        self._volume = board.card or board.flash
        self._folder = "/mem/episodic" if self._on_card else "/data/episodic"
        self._index_limit = _CARD_INDEX_ROWS if self._on_card else _FLASH_ROWS
        self._index: deque[_Row] = deque()
        self._next_id = 1
        self._newest_segment = 0
        self._open_journal: Journal | None = None
        self.is_truncated = False

    @property
    def indexed_rows(self) -> int:
        return len(self._index)

    def scan(self) -> None:
        unread = self._list_segments()
        self._newest_segment = max(unread, default=0)
        budget = _SCAN_BYTES if self._on_card else sys.maxsize
        for _ in range(_SCAN_FILES):
            if not unread or len(self._index) == self._index_limit:
                break
            journal = self._journal_of(unread[-1])
            end = journal.size()
            window = min(end, budget)
            budget -= window
            if journal.read_backwards(end - window, end, partial(self._index_row, unread[-1])) != 0:
                break
            unread.pop()
        self.is_truncated = self._on_card and bool(unread)

    def append(self, entry: Entry) -> bool:
        segment = self._segment_for(entry.time)
        journal = self._open_journal
        starts = not journal or segment != self._newest_segment
        if starts or not journal:
            journal = self._journal_of(segment)
            if not journal.open():
                return False
            self._open_journal, self._newest_segment = journal, segment
        row = {
            "id": self._next_id,
            "sid": entry.session,
            "ts": entry.time,
            "role": entry.role,
            "kind": "message",
            "text": cap_utf8(entry.text, _TEXT_MAX),
        }
        record = json.dump({**row, "ref": entry.ref} if entry.ref else row)
        offset = journal.append(record)
        if offset is not None:
            self._next_id += 1
            self._index.append(_Row(segment, offset, len(record), entry.session))
            if len(self._index) > self._index_limit:
                self._index.popleft()
                self.is_truncated = self._on_card
        if not self._on_card and (starts or offset is None):
            self._drop_old_segments()
        return offset is not None

    def recent(self, session: str, count: int) -> list[json.Object]:
        rows = list(islice((row for row in reversed(self._index) if row.session == session), count))
        records = [
            self._journal_of(row.segment).read_at(row.offset, row.length) for row in reversed(rows)
        ]
        return [record for record in records if json.text(record, "sid") == session]

    def _index_row(self, segment: int, row: json.Object, offset: int, length: int) -> bool:
        if len(self._index) == self._index_limit:
            return False
        self._next_id = max(self._next_id, (json.integer(row, "id") or 0) + 1)
        self._index.appendleft(_Row(segment, offset, length, json.text(row, "sid")))
        return True

    def _journal_of(self, segment: int) -> Journal:
        digits = f"{segment:08}"
        name = f"{digits[:4]}-{digits[4:6]}-{digits[6:]}" if self._on_card else digits
        return Journal(self._board, self._volume, f"{self._folder}/{name}.jsonl", self._options)

    def _list_segments(self) -> list[int]:
        names = (name.partition(".") for name in self._volume.names(self._folder))
        segments = (_digits_of(stem) for stem, _, suffix in names if suffix == "jsonl")
        return sorted(segment for segment in segments if segment is not None)

    def _segment_for(self, time: int) -> int:
        if self._on_card:
            natural = _digits_of(format_time(time)[:10]) or 0
        else:
            natural = (self._next_id - 1) // _FLASH_SEGMENT_ROWS + 1
        return max(natural, self._newest_segment)

    def _drop_old_segments(self) -> None:
        for segment in self._list_segments():
            indexed = bool(self._index) and self._index[0].segment <= segment
            if segment == self._newest_segment:
                return
            if indexed and self._volume.free_bytes() >= _FLASH_RESERVE:
                return
            self._volume.remove(self._journal_of(segment).path)
            while self._index and self._index[0].segment <= segment:
                self._index.popleft()
