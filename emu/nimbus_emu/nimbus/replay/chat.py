"""A recorded chat, whatever format it came in."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nimbus_emu.services.telegram.messages import Media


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
    # The bot's text that this replies to, in a recording that lacks the bot's side.
    quoted: str = ""

    @property
    def has_text(self) -> bool:
        return bool(self.text.replace("\0", "").strip())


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

    def __str__(self) -> str:
        return f"{self.id}  {self.name or '(no name)'}, {self.message_count} messages"
