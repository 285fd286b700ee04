"""Short texts that are replaced whole: running memories, summaries and the bulletin."""

from typing import NamedTuple, Self

from nimbus_model.board.board import Board
from nimbus_model.firmware.store.journal import Journal
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json


class Note(NamedTuple):
    text: str = ""
    through: int = 0


class NoteFile:
    def __init__(self, board: Board, stem: str, options: Options) -> None:
        self._journal = Journal(board, board.flash, f"/data/{stem}.jsonl", options)
        # A read takes several calls, between which a save must not replace the file.
        self._lock = board.kernel.named_lock("notes")

    @classmethod
    def running_memory(cls, board: Board, space: str, options: Options) -> Self:
        return cls(board, f"notes/{space}", options)

    @classmethod
    def summary(cls, board: Board, chat: str, options: Options) -> Self:
        return cls(board, f"summaries/{chat}", options)

    @classmethod
    def bulletin(cls, board: Board, options: Options) -> Self:
        return cls(board, "bulletin", options)

    def load(self) -> Note:
        notes = [Note()]

        def keep(record: json.Object, offset: int, length: int) -> bool:
            notes.append(Note(json.text(record, "text"), json.integer(record, "through") or 0))
            return True

        with self._lock:
            self._journal.read(keep)
        return notes[-1]

    def save(self, note: Note) -> bool:
        record = note._asdict() if note.through else {"text": note.text}
        with self._lock:
            return self._journal.rewrite([record])
