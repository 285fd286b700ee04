"""All that was read from an export. Its messages wait on disk, so any number of them fit."""

import pickle
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator

from nimbus_emu.errors import BadInput
from nimbus_emu.nimbus.replay.chat import TEXT_CHARACTERS_MAX, Chat, Message

_NAME_CHARACTERS_MAX = 1000
_TOO_LONG = f"text(s) of more than {TEXT_CHARACTERS_MAX:,} characters"


def _as_names(names: Iterable[str | None]) -> dict[str, None]:
    return {name[:_NAME_CHARACTERS_MAX]: None for name in names if name}


def _storable(number: int | None) -> int | None:
    """SQLite's integers have 64 bits."""
    return number if number is not None and number.bit_length() < 64 else None


class Recording:
    def __init__(self, on_message: Callable[[], None]) -> None:
        self._on_message = on_message
        self._numbers: dict[Chat, int] = {}
        # What privacy must hide: names and usernames by id, names of others, phone numbers.
        self.people: dict[str, dict[str, None]] = defaultdict(dict)
        self.other_names: dict[str, None] = {}
        self.phones: set[str] = set()
        # What belongs to no chat.
        self.not_understood: Counter[str] = Counter()
        # Without a name, SQLite uses a file that nobody else can open and that goes with it.
        self._store = sqlite3.connect("")
        self._store.execute("CREATE TABLE messages (chat, number, identity, message)")
        self._store.execute("CREATE INDEX by_chat ON messages (chat)")
        self._store.execute("CREATE INDEX by_number ON messages (chat, number)")
        self._store.execute(
            "CREATE UNIQUE INDEX once ON messages (identity) WHERE identity IS NOT NULL"
        )

    @property
    def chats(self) -> list[Chat]:
        return list(self._numbers)

    def new_chat(self) -> Chat:
        chat = Chat()
        self._numbers[chat] = len(self._numbers)
        return chat

    def note_person(self, person_id: str, *names: str | None) -> None:
        self.people[person_id].update(_as_names(names))

    def note_names(self, *names: str | None) -> None:
        self.other_names.update(_as_names(names))

    def add(
        self, chat: Chat, message: Message, identity: str | None = None, number: int | None = None
    ) -> None:
        """A message whose `identity` was seen before is dropped. Replies name its `number`."""
        if len(message.text) > TEXT_CHARACTERS_MAX:
            message = message._replace(unread=_TOO_LONG)
        row = self._numbers[chat], _storable(number), identity, pickle.dumps(tuple(message))
        try:
            added = self._store.execute("INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?)", row)
        except sqlite3.OperationalError as error:
            raise BadInput(f"cannot keep the messages in the temporary folder: {error}") from None
        if added.rowcount:
            chat.message_count += 1
            if message.unread:
                chat.not_understood[message.unread] += 1
            if not message.is_from_anyone:
                chat.senders.setdefault(message.sender_id, message.sender)
                self.note_person(message.sender_id, message.sender)
            self._on_message()

    def as_reply(self, chat: Chat, message: Message, number: int | None) -> Message:
        """Exports name no topic: a message replies to the start of one, or to a message in it."""
        if number is None:
            return message
        if number in chat.topics:
            return message._replace(topic=number)
        query = "SELECT message FROM messages WHERE chat = ? AND number = ?"
        found = self._store.execute(query, (self._numbers[chat], _storable(number))).fetchone()
        if not found:
            return message
        earlier = Message(*pickle.loads(found[0]))
        return message._replace(topic=earlier.topic, quoted="" if earlier.unread else earlier.text)

    def doubts(self, chats: Iterable[Chat]) -> list[str]:
        """A sentence for each kind of thing that was not understood."""
        counts = sum((chat.not_understood for chat in chats), self.not_understood)
        return [f"Not understood, so not checked: {n} {what}." for what, n in counts.items()]

    def messages(self, chat: Chat) -> Iterator[Message]:
        query = "SELECT message FROM messages WHERE chat = ? ORDER BY rowid"
        for (stored,) in self._store.execute(query, (self._numbers[chat],)):
            yield Message(*pickle.loads(stored))

    def close(self) -> None:
        self._store.close()
