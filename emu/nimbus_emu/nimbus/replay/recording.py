"""All that was read from an export. Its messages wait on disk, so any number of them fit."""

import pickle
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator

from nimbus_emu.errors import BadInput
from nimbus_emu.nimbus.replay.chat import Chat, Message


class Recording:
    def __init__(self, on_message: Callable[[], None]) -> None:
        self._on_message = on_message
        self._numbers: dict[Chat, int] = {}
        # What privacy must hide: names and usernames by id, names of others, phone numbers.
        self.people: dict[str, dict[str, None]] = defaultdict(dict)
        self.other_names: dict[str, None] = {}
        self.phones: set[str] = set()
        # Without a name, SQLite uses a file that nobody else can open and that goes with it.
        self._store = sqlite3.connect("")
        self._store.execute("CREATE TABLE messages (chat, identity UNIQUE, message)")
        self._store.execute("CREATE INDEX by_chat ON messages (chat)")

    @property
    def chats(self) -> list[Chat]:
        return list(self._numbers)

    def new_chat(self) -> Chat:
        chat = Chat()
        self._numbers[chat] = len(self._numbers)
        return chat

    def note_person(self, person_id: str, *names: str | None) -> None:
        self.people[person_id].update(dict.fromkeys(filter(None, names)))

    def note_names(self, *names: str | None) -> None:
        self.other_names.update(dict.fromkeys(filter(None, names)))

    def add(self, chat: Chat, message: Message, identity: str | None = None) -> None:
        """A message whose `identity` was seen before is a repeat, and is dropped."""
        row = self._numbers[chat], identity, pickle.dumps(tuple(message))
        try:
            added = self._store.execute("INSERT OR IGNORE INTO messages VALUES (?, ?, ?)", row)
        except sqlite3.OperationalError as error:
            raise BadInput(f"cannot keep the messages in the temporary folder: {error}") from None
        if added.rowcount:
            chat.message_count += 1
            chat.senders.setdefault(message.sender_id, message.sender)
            self.note_person(message.sender_id, message.sender)
            self._on_message()

    def messages(self, chat: Chat) -> Iterator[Message]:
        query = "SELECT message FROM messages WHERE chat = ? ORDER BY rowid"
        for (stored,) in self._store.execute(query, (self._numbers[chat],)):
            yield Message(*pickle.loads(stored))

    def close(self) -> None:
        self._store.close()
