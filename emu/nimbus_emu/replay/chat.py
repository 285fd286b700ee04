"""A recorded chat, whatever format it came in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Message:
    sender_id: str
    sender: str | None
    # Seconds since 1970. Old exports give the exporter's local time.
    date: int | None
    text: str


@dataclass(frozen=True)
class Chat:
    id: int | None
    name: str | None
    messages: list[Message]
    is_with_bot: bool
    # The sender id of the bot, where the recording tells.
    bot_id: str | None

    def __str__(self) -> str:
        return f"{self.id}  {self.name or '(no name)'}, {len(self.messages)} messages"
