"""History on one volume: a journal a day on a card, or one for each hundred rows on flash."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple, Self

from nimbus_model.board.board import Board
from nimbus_model.board.kernel import Mutex
from nimbus_model.board.volume import Volume
from nimbus_model.firmware.store.blobs import store_blob
from nimbus_model.firmware.store.journal import Journal, is_nearly_full, make_parent_folders
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import limit
from nimbus_model.firmware.util.calendar import format_time
from nimbus_model.firmware.util.text import cap_utf8, parse_integer

NEWEST = 2**32 - 1

_CARD_INDEX_ROWS = 4000
_FLASH_ROWS = limit("flash_history_rows")
_FLASH_SEGMENT_ROWS = limit("flash_segment_rows")
_FLASH_SEGMENTS = 20
_RECENT_WINDOW = 4096
_TEXT_MAX = 16 * 1024
_SCAN_BYTES = 256 * 1024
_SCAN_FILES = 64
_WINDOW = 16 * 1024
_WIDE_WINDOW = 128 * 1024
_SESSIONS_MAX = 32


@lru_cache(maxsize=256)
def _parsed_row(line: bytes) -> tuple[int | None, str, json.Json]:
    """Each turn reads the same rows again, and nobody changes them."""
    record = json.parse(line)
    return json.integer(record, "id"), json.text(record, "sid"), record


class Entry(NamedTuple):
    session: str
    role: str
    kind: str
    text: str
    time: int
    ref: str = ""
    tags: str = ""
    duration_ms: int | None = None
    blob: str = ""

    @classmethod
    def of(cls, row: json.Object) -> Self:
        session, role, kind, text, ref, tags = (
            json.text(row, name) for name in ("sid", "role", "kind", "text", "ref", "tags")
        )
        return cls(
            session,
            role,
            kind,
            text,
            json.integer(row, "ts") or 0,
            ref,
            tags,
            json.integer(row, "ms"),
            json.text(row, "blob"),
        )


@dataclass
class Position:
    segment: int = NEWEST
    offset: int = NEWEST


@dataclass
class Effort:
    files: int = 0
    bytes: int = 0


class Walk(Enum):
    EXHAUSTED = auto()
    PAUSED = auto()
    FAILED = auto()


class _Row(NamedTuple):
    segment: int
    offset: int
    length: int
    session: str


def _digits_of(text: str) -> int | None:
    digits = text.replace("-", "")
    return parse_integer(digits) if len(digits) == 8 else None


def segment_of_date(time: int) -> int:
    return _digits_of(format_time(time)[:10]) or 0


class HistoryLog:
    def __init__(self, board: Board, volume: Volume, is_card: bool, options: Options) -> None:
        # Held while a day's file moves to the archive, and by whoever looks for such a file.
        self._moving = Mutex(board.kernel)
        self._board, self._volume, self._on_card, self._options = board, volume, is_card, options
        self._folder = "/mem/episodic" if is_card else "/data/episodic"
        card_rows = sys.maxsize if options.history_scan == "whole" else _CARD_INDEX_ROWS
        self._index_limit = card_rows if is_card else _FLASH_ROWS
        self._index: deque[_Row] = deque()
        self._newest_segment = self._newest_archived = self._drained_to = 0
        self._open_journal: Journal | None = None
        self.next_id = 1
        self.is_truncated = False

    @property
    def indexed_messages(self) -> int:
        return len(self._index)

    @property
    def has_room(self) -> bool:
        """False only when that is known: a volume that fails to answer may have room."""
        can_write = self._options.make_parent_dirs and not is_nearly_full(self._volume)
        return can_write or self._volume.names("/") is None

    @property
    def is_empty(self) -> bool:
        return self._newest_segment == 0

    def scan(self) -> None:
        if self._on_card:
            self._newest_archived = max(self._segments_in(f"{self._folder}/archive"), default=0)
        unread = self._list_segments()
        self._newest_segment = unread[-1] if unread else 0
        is_bounded = self._on_card and self._options.history_scan != "whole"
        budget = _SCAN_BYTES if is_bounded else sys.maxsize
        for _ in range(_SCAN_FILES if is_bounded else len(unread)):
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
        numbered = (self.next_id - 1) // _FLASH_SEGMENT_ROWS + 1
        segment = max(
            segment_of_date(entry.time) if self._on_card else numbered, self._newest_segment
        )
        journal = self._open_journal
        starts = not journal or segment != self._newest_segment
        if starts or not journal:
            journal = self._journal_of(segment)
            if not journal.open():
                return False
            self._open_journal, self._newest_segment = journal, segment
        record = self._record_of(entry)
        offset = journal.append(record)
        self.next_id += offset is not None
        if offset is not None and entry.kind == "message":
            self._index.append(_Row(segment, offset, len(record), entry.session))
            if len(self._index) > self._index_limit:
                self._index.popleft()
                self.is_truncated = self._on_card
        if not self._on_card and (starts or offset is None):
            self._drop_old_segments()
        return offset is not None

    def drain(self, take: Callable[[json.Object], bool]) -> bool:
        refused = False

        def hand_over(row: json.Object, offset: int, length: int) -> bool:
            nonlocal refused
            if offset >= self._drained_to:
                refused = not take(row)
                self._drained_to = self._drained_to if refused else offset + length
            return not refused

        for segment in self._list_segments():
            if not self._journal_of(segment).read(hand_over) or refused:
                return False
            self._remove_segment(segment)
        self._open_journal, self._newest_segment = None, 0
        return True

    def archive_before(self, limit: int) -> int:
        moved = 0
        for segment in (each for each in self._segments_in(self._folder) if each < limit):
            archived = self._path_of(segment, archived=True)
            if not moved:
                make_parent_folders(self._volume, archived, self._options)
            with self._moving:
                if not self._volume.rename(self._path_of(segment, archived=False), archived):
                    break
                self._newest_archived, self._open_journal = segment, None
            moved += 1
        return moved

    def recent(self, session: str, count: int, after: int) -> Iterator[json.Object]:
        """Newest first."""
        rows = list(islice((row for row in reversed(self._index) if row.session == session), count))
        for line in self._lines_of(rows):
            row_id, row_session, record = _parsed_row(line)
            if (row_id or after + 1) <= after:
                return
            if row_session == session:
                yield record

    @property
    def floor_day(self) -> str:
        digits = f"{self._index[0].segment:08}" if self.is_truncated and self._index else ""
        return digits and f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"

    def sessions(self) -> list[tuple[json.Json, int]]:
        """Each one's newest row, and how many messages it has."""
        counts, newest = Counter(row.session for row in self._index), dict[str, _Row]()
        for row in reversed(self._index):
            newest.setdefault(row.session, row)
        return [
            (self._read(row), counts[row.session]) for row in [*newest.values()][:_SESSIONS_MAX]
        ]

    def walk_back(
        self, at: Position, oldest: int, effort: Effort, visit: Callable[[json.Object], bool]
    ) -> Walk:
        with self._moving:
            return self._walk_files(at, oldest, effort, visit)

    def _walk_files(
        self, at: Position, oldest: int, effort: Effort, visit: Callable[[json.Object], bool]
    ) -> Walk:
        segments = self._list_segments()
        if not segments:
            return Walk.EXHAUSTED if self.is_empty else Walk.FAILED
        floor = self._ring_floor()
        for segment in reversed(segments):
            if not max(oldest, floor.segment) <= segment <= at.segment:
                continue
            if segment < at.segment:
                at.segment, at.offset = segment, NEWEST
            if effort.files == _SCAN_FILES:
                return Walk.PAUSED
            effort.files += 1
            bottom = floor.offset if segment == floor.segment else 0
            if (walk := self._walk_file(at, bottom, effort, visit)) is not Walk.EXHAUSTED:
                return walk
        return Walk.EXHAUSTED

    def _walk_file(
        self, at: Position, bottom: int, effort: Effort, visit: Callable[[json.Object], bool]
    ) -> Walk:
        journal, window, declined = self._journal_of(at.segment), _WINDOW, False

        def offer(row: json.Object, offset: int, length: int) -> bool:
            nonlocal declined
            if offset >= bottom and not visit(row):
                declined, at.offset = True, offset + length
            return offset >= bottom and not declined

        at.offset = min(at.offset, journal.size())
        while at.offset > bottom:
            if effort.bytes >= _SCAN_BYTES:
                return Walk.PAUSED
            start, end = max(at.offset - window, 0), at.offset
            reached = journal.read_backwards(start, end, offer)
            effort.bytes += end - start
            if reached is None or declined:
                return Walk.FAILED if reached is None else Walk.PAUSED
            is_stuck = reached == end
            at.offset = start if is_stuck and window == _WIDE_WINDOW else reached
            window = _WIDE_WINDOW if is_stuck else _WINDOW
        return Walk.EXHAUSTED

    def _ring_floor(self) -> Position:
        is_full = not self._on_card and len(self._index) >= self._index_limit
        return Position(*self._index[0][:2]) if is_full else Position(0, 0)

    def _index_row(self, segment: int, row: json.Object, offset: int, length: int) -> bool:
        if len(self._index) == self._index_limit:
            return False
        self.next_id = max(self.next_id, (json.integer(row, "id") or 0) + 1)
        if row.get("kind") == "message":
            self._index.appendleft(_Row(segment, offset, length, json.text(row, "sid")))
        return True

    def _record_of(self, entry: Entry) -> bytes:
        text = cap_utf8(entry.text, _TEXT_MAX)
        row: json.Object = {"id": self.next_id, "sid": entry.session, "ts": entry.time}
        row |= {"role": entry.role, "kind": entry.kind, "text": text}
        optional = {
            "ref": entry.ref,
            "tags": entry.tags,
            "ms": entry.duration_ms,
            "blob": entry.blob,
        }
        row |= {name: value for name, value in optional.items() if value not in ("", None)}
        if self._on_card and text != entry.text:
            row["blob"] = store_blob(self._volume, entry.text.encode(), "txt", self._options)
        return json.dump(row)

    def _lines_of(self, rows: list[_Row]) -> Iterator[bytes]:
        while rows:
            segment, end = rows[0].segment, rows[0].offset + rows[0].length
            near = [
                row
                for row in rows[1:]
                if row.segment == segment and end - row.offset <= _RECENT_WINDOW
            ]
            together, rows = rows[: len(near) + 1], rows[len(near) + 1 :]
            start = together[-1].offset
            with self._moving:
                window = self._journal_of(segment).bytes_at(start, end - start)
            yield from (window[row.offset - start :][: row.length] for row in together)

    def _read(self, row: _Row) -> json.Json:
        with self._moving:
            return self._journal_of(row.segment).read_at(row.offset, row.length)

    def _path_of(self, segment: int, archived: bool) -> str:
        digits = f"{segment:08}"
        name = f"{digits[:4]}-{digits[4:6]}-{digits[6:]}" if self._on_card else digits
        return f"{self._folder}{'/archive' * archived}/{name}.jsonl"

    def _journal_of(self, segment: int) -> Journal:
        path = self._path_of(segment, segment <= self._newest_archived)
        return Journal(self._board, self._volume, path, self._options)

    def _segments_in(self, folder: str) -> list[int]:
        names = (name.partition(".") for name in self._volume.names(folder) or ())
        segments = (_digits_of(stem) for stem, _, suffix in names if suffix == "jsonl")
        return sorted(segment for segment in segments if segment is not None)

    def _list_segments(self) -> list[int]:
        archived = self._segments_in(f"{self._folder}/archive") if self._newest_archived else []
        return archived + self._segments_in(self._folder)

    def _remove_segment(self, segment: int) -> None:
        self._volume.remove(self._journal_of(segment).path)
        self._drained_to = 0
        while self._index and self._index[0].segment <= segment:
            self._index.popleft()

    def _drop_old_segments(self) -> None:
        segments = self._list_segments()
        for at, segment in enumerate(segments[:-1]):
            is_needed = (
                segment >= self._ring_floor().segment and len(segments) - at <= _FLASH_SEGMENTS
            )
            if is_needed and not is_nearly_full(self._volume):
                return
            self._remove_segment(segment)
