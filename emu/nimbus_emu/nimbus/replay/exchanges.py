"""Pairs each person's message with what the bot answered."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nimbus_emu.nimbus.consultation import TELEGRAM_TEXT_MAX
from nimbus_emu.nimbus.replay.chat import Message

# More than this is a bot that posts by itself, not one provider answer.
_ANSWER_BYTES_MAX = 32_000


@dataclass
class Exchange:
    # The bot's own, where it spoke unasked.
    opening: Message
    is_unasked: bool
    answer: str = ""
    # Of the bot's messages, those that hold no text.
    textless_answers: int = 0


def exchanges_of(messages: Iterable[Message], bot_id: str | None) -> Iterator[Exchange]:
    current, separator = None, ""
    for message in messages:
        is_bots = message.sender_id == bot_id
        if not current or not is_bots or len(current.answer.encode()) > _ANSWER_BYTES_MAX:
            if current:
                yield current
            current, separator = Exchange(message, is_unasked=is_bots), ""
        if is_bots and message.has_text:
            current.answer += separator + message.text
            # A full message is the first part of a longer answer.
            separator = "" if len(message.text) == TELEGRAM_TEXT_MAX else "\n\n"
        elif is_bots:
            current.textless_answers += 1
    if current:
        yield current
