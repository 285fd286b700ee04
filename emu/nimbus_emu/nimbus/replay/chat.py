"""A recorded chat, whatever format it came in."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from nimbus_emu.services.telegram.messages import Media

# Telegram sends far less. Scrubbing takes a hundred times a text's size in memory.
TEXT_CHARACTERS_MAX = 100_000
NO_KNOWN_CONTENT = "message(s) of an unknown kind"


class Message(NamedTuple):
    sender_id: str
    sender: str | None
    # Seconds since 1970. Old exports give the exporter's local time.
    date: int | None
    text: str
    # The same, by the exporter's wall clock, which is what a person means by a day.
    local_date: int | None = None
    media: Media | None = None
    # Desktop keeps only the final text of an edited message. Updates hold the edit by itself.
    was_edited: bool = False
    is_edit: bool = False
    # The text that this replies to.
    quoted: str = ""
    # Whether that is the bot's, in a recording that lacks the bot's side.
    quotes_bot: bool = False
    # In a forum. Its General topic has no number.
    topic: int | None = None
    # Why `text` may not be all that was sent, in words that can follow a count.
    unread: str = ""

    @property
    def is_from_anyone(self) -> bool:
        """Whether the export does not even tell who sent it."""
        return bool(self.unread) and not self.sender_id

    @property
    def has_text(self) -> bool:
        return bool(self.text.replace("\0", "").strip())


# What Desktop writes for a message that is newer than itself.
UNSUPPORTED = Message("", None, None, "", unread="message(s) that the exporter did not support")


@dataclass(eq=False)
class Chat:
    id: int | None = None
    name: str | None = None
    is_group: bool = False
    is_with_bot: bool = False
    # Updates hold only what the bot received.
    has_both_sides: bool = True
    # The sender id of the bot, where the recording tells.
    bot_id: str | None = None
    # Names by sender id, in the order of their first messages.
    senders: dict[str, str | None] = field(default_factory=dict)
    message_count: int = 0
    # The ids of the service messages that began its topics.
    topics: set[int] = field(default_factory=set)
    not_understood: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        return f"{self.id}  {self.name or '(no name)'}, {self.message_count} messages"
