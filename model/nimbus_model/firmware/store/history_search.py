"""Searches the history from the newest row backwards, a bounded amount at a time."""

from dataclasses import dataclass

from nimbus_model.firmware.store.history import History
from nimbus_model.firmware.store.history_log import (
    NEWEST,
    Effort,
    Entry,
    Position,
    Walk,
    segment_of_date,
)
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.calendar import LATEST_TIME, format_time
from nimbus_model.firmware.util.text import byte_length, clamp, has_every_word, parse_integer

_LIMIT_MAX = 100
_PAGE_BYTES = 96 * 1024


@dataclass
class HistoryQuery:
    kind: str
    session: str
    text: str
    since: int | None
    before: int | None
    cursor: str
    limit: int | None

    def matches(self, entry: Entry) -> bool:
        return (
            self.kind in ("", entry.kind)
            and self.session in ("", entry.session)
            and (self.since is None or entry.time >= self.since)
            and (self.before is None or entry.time < self.before)
            and (not self.text or has_every_word(entry.text, self.text))
        )


def channel_of(session: str) -> str:
    if session.startswith("job"):
        return "agent"
    return session if parse_integer(session) is None else "telegram"


def time_of(row: json.Json) -> str:
    time = json.integer(row, "ts") or 0
    return format_time(time)[:16] + "Z" if 0 < time <= LATEST_TIME else ""


def _parse_cursor(text: str) -> tuple[str, Position] | None:
    volume, *numbers = (text or f"f:{NEWEST}:{NEWEST}").split(":")
    place = [
        number
        for number in map(parse_integer, numbers)
        if number is not None and 0 <= number <= NEWEST
    ]
    return (
        (volume, Position(*place))
        if volume in ("f", "c") and len(numbers) == len(place) == 2
        else None
    )


def _shown(row: json.Object, entry: Entry) -> json.Object:
    return {
        "id": json.integer(row, "id") or 0,
        "session": entry.session,
        "channel": channel_of(entry.session),
        "ts": int(entry.time / 3600),
        "time": time_of(row),
        "role": entry.role,
        "kind": entry.kind,
        "text": entry.text,
        "blob": json.text(row, "blob"),
        "tags": entry.tags,
        **({} if entry.duration_ms is None else {"durationMs": entry.duration_ms}),
    }


def _date_of(time: int | None, otherwise: int) -> int:
    return otherwise if time is None else segment_of_date(clamp(time, 0, LATEST_TIME))


def search_history(history: History, query: HistoryQuery) -> json.Object | None:
    """None for a cursor that is none."""
    if not (cursor := _parse_cursor(query.cursor)):
        return None
    (volume, at), effort = cursor, Effort()
    limit = 20 if query.limit is None else clamp(query.limit, 1, _LIMIT_MAX)
    found: list[json.Object] = []
    last_seen, size = None, 0

    def visit(row: json.Object) -> bool:
        nonlocal last_seen, size
        if query.matches(entry := Entry.of(row)):
            if len(found) == limit or size > _PAGE_BYTES:
                return False
            found.append(_shown(row, entry))
            size += byte_length(entry.text)
        last_seen = row
        return True

    walk = history.on_flash.walk_back(at, 0, effort, visit) if volume == "f" else Walk.EXHAUSTED
    if walk is Walk.EXHAUSTED and history.on_card:
        if volume == "f":
            volume, at = "c", Position(_date_of(query.before, NEWEST))
        walk = history.on_card.walk_back(at, _date_of(query.since, 0), effort, visit)
    return {
        "messages": found,
        "total": len(found),
        "searchedTo": time_of(last_seen),
        "olderExists": walk is not Walk.EXHAUSTED,
        "unreadable": walk is Walk.FAILED,
        "nextBefore": "" if walk is Walk.EXHAUSTED else f"{volume}:{at.segment}:{at.offset}",
        "coldFiles": effort.files,
        "coldBytes": effort.bytes,
    }
