"""The notes that a turn leaves for the next one: one file on flash for each memory space."""

from nimbus_model.board.board import Board
from nimbus_model.firmware.store.journal import Journal
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json


def _journal_of(board: Board, space: str, options: Options) -> Journal:
    return Journal(board, board.flash, f"/data/notes/{space}.jsonl", options)


def load_running_memory(board: Board, space: str, options: Options) -> str:
    texts = [""]

    def keep(record: json.Object, offset: int, length: int) -> bool:
        texts.append(json.text(record, "text"))
        return True

    _journal_of(board, space, options).read(keep)
    return texts[-1]


def save_running_memory(board: Board, space: str, text: str, options: Options) -> bool:
    journal = _journal_of(board, space, options)
    return journal.open() and journal.rewrite([{"text": text}])
