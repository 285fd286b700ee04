"""Web messages that the device has accepted and not yet answered, each in a journal of its own."""

from dataclasses import dataclass

from nimbus_model.board.board import Board
from nimbus_model.board.volume import Volume
from nimbus_model.firmware.store.journal import Journal
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.base64 import from_base64, to_base64
from nimbus_model.firmware.util.text import parse_integer

_ATTEMPTS_MAX = 2


@dataclass
class WaitingMessage:
    # A text, or 16-bit samples.
    body: str | bytes
    file: Journal | None = None

    def begin(self, history_id: int) -> None:
        if self.file:
            self.file.append(json.dump({"begun": history_id}))

    def discard(self) -> None:
        if self.file:
            self.file.remove()


class WaitingMessages:
    def __init__(self, board: Board, options: Options) -> None:
        self._board, self._options = board, options
        self._folders: dict[Volume, str] = {board.flash: "/data/waiting"}
        if board.card:
            self._folders[board.card] = "/mem/waiting"
        self._next_number = 1

    def load(self, next_history_id: int) -> list[WaitingMessage]:
        """Those that a reset kept from reaching the history, oldest first."""
        found: list[tuple[int, Volume]] = []
        for volume, folder in self._folders.items():
            for name in volume.names(folder) or ():
                stem, _, extension = name.partition(".")
                if (number := parse_integer(stem)) is not None and extension == "jsonl":
                    found.append((number, volume))
        messages = []
        for number, volume in sorted(found, key=lambda each: each[0]):
            self._next_number = max(self._next_number, number + 1)
            if message := self._read(self._journal_of(volume, number), next_history_id):
                messages.append(message)
        return messages

    def keep(self, message: WaitingMessage) -> bool:
        body = message.body
        record = {"text": body} if isinstance(body, str) else {"samples": to_base64(body)}
        for volume in self._folders:
            file = self._unused_journal(volume)
            if file.append(json.dump(record)) is not None:
                message.file = file
                return True
            file.remove()
        return False

    def _journal_of(self, volume: Volume, number: int) -> Journal:
        path = f"{self._folders[volume]}/{number}.jsonl"
        return Journal(self._board, volume, path, self._options)

    def _unused_journal(self, volume: Volume) -> Journal:
        while True:
            file = self._journal_of(volume, self._next_number)
            self._next_number += 1
            if not file.size():
                return file

    def _read(self, file: Journal, next_history_id: int) -> WaitingMessage | None:
        message = WaitingMessage("", file)
        attempts: list[int] = []

        def take(record: json.Object, offset: int, length: int) -> bool:
            if (begun := json.integer(record, "begun")) is not None:
                attempts.append(begun)
            elif "samples" in record:
                message.body = from_base64(json.text(record, "samples"))
            else:
                message.body = json.text(record, "text")
            return True

        if not file.open() or not file.read(take):
            return None
        is_in_history = bool(attempts) and attempts[-1] < next_history_id
        if not message.body or is_in_history or len(attempts) >= _ATTEMPTS_MAX:
            message.discard()
            return None
        return message
