"""Pairs each person's message with what the bot answered."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nimbus_emu.nimbus.consultation import TELEGRAM_TEXT_MAX
from nimbus_emu.nimbus.replay.chat import TEXT_CHARACTERS_MAX, Message

# More than this is a bot that posts by itself, not one provider answer.
_ANSWER_BYTES_MAX = 32_000
# How many later exchanges, in other topics of a forum, an answer may come after.
_WAITING_MAX = 200


@dataclass
class Exchange:
    # The bot's own, where it spoke unasked.
    opening: Message
    is_unasked: bool
    answer: str = ""
    # Of the bot's messages, those that hold no text.
    textless_answers: int = 0
    # A part of it could not be read, so `answer` may not be what the bot said to `opening`.
    is_in_doubt: bool = False
    _separator: str = ""

    def add_answer(self, message: Message) -> None:
        self.is_in_doubt |= bool(message.unread)
        if message.has_text:
            self.answer += self._separator + message.text
            # A full message is the first part of a longer answer.
            self._separator = "" if len(message.text) == TELEGRAM_TEXT_MAX else "\n\n"
        elif not message.unread:
            self.textless_answers += 1


def _bounded(message: Message) -> Message:
    most = TEXT_CHARACTERS_MAX
    if len(message.text) <= most and len(message.quoted) <= most:
        return message
    return message._replace(text=message.text[:most], quoted=message.quoted[:most])


def exchanges_of(messages: Iterable[Message], bot_id: str | None) -> Iterator[Exchange]:
    """In the order of their openings. An answer belongs to the latest exchange of its topic."""
    waiting: deque[Exchange] = deque()
    latest: dict[int | None, Exchange] = {}
    for message in map(_bounded, messages):
        is_bots, current = message.sender_id == bot_id, latest.get(message.topic)
        if message.is_from_anyone and bot_id:
            # An unreadable message may be the bot's answer to any open exchange.
            for exchange in latest.values():
                exchange.is_in_doubt = True
        if not current or not is_bots or len(current.answer.encode()) > _ANSWER_BYTES_MAX:
            current = Exchange(message, is_unasked=is_bots, is_in_doubt=bool(message.unread))
            latest[message.topic] = current
            waiting.append(current)
        if is_bots:
            current.add_answer(message)
        while latest[waiting[0].opening.topic] is not waiting[0] or len(waiting) > _WAITING_MAX:
            oldest = waiting.popleft()
            if latest[oldest.opening.topic] is oldest:
                del latest[oldest.opening.topic]
                # The bot may still answer it later, so silence is not expected.
                oldest.is_in_doubt |= bool(bot_id) and not oldest.answer
            yield oldest
    yield from waiting
