"""Everything that was said and done: on the card, or on flash while the card takes no writes."""

from nimbus_model.board.board import Board
from nimbus_model.firmware.store.history_log import Entry, HistoryLog, segment_of_date
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json

_RETENTION_SECONDS = 30 * 86_400


class History:
    def __init__(self, board: Board, options: Options) -> None:
        self.on_flash = HistoryLog(board, board.flash, False, options)
        self.on_card = HistoryLog(board, board.card, True, options) if board.card else None
        # The newer first.
        self.logs = [log for log in (self.on_flash, self.on_card) if log]

    @property
    def next_id(self) -> int:
        return max(log.next_id for log in self.logs)

    @property
    def indexed_messages(self) -> int:
        return sum(log.indexed_messages for log in self.logs)

    @property
    def is_truncated(self) -> bool:
        return any(log.is_truncated for log in self.logs)

    @property
    def is_spilling(self) -> bool:
        return self.on_card is not None and not self.on_flash.is_empty

    def scan(self) -> None:
        for log in self.logs:
            log.scan()

    def append(self, entry: Entry) -> bool:
        flash = self.on_flash
        if card := self.on_card:
            is_drained = flash.is_empty or flash.drain(lambda row: card.append(Entry.of(row)))
            if is_drained and card.append(entry):
                return True
        flash.next_id = self.next_id
        return flash.append(entry)

    def archive_old(self, now: int) -> int:
        if not self.on_card or now < _RETENTION_SECONDS:
            return 0
        return self.on_card.archive_before(segment_of_date(now - _RETENTION_SECONDS))

    def recent(self, session: str, count: int, after: int = 0) -> list[json.Object]:
        rows: list[json.Object] = []
        for log in self.logs:
            rows += log.recent(session, count - len(rows), after)
        return rows[::-1]
