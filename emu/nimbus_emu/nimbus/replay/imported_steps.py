"""Turns exchanges into steps: the people speak, and the provider answers as the bot once did."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from nimbus_emu.nimbus.consultation import TELEGRAM_TEXT_MAX
from nimbus_emu.nimbus.replay.cast import Cast
from nimbus_emu.nimbus.replay.chat import Message
from nimbus_emu.nimbus.replay.exchanges import Exchange
from nimbus_emu.services.telegram.people import OWNER

Data = dict[str, Any]

# A longer silence jumps the calendar, which costs no time on any target.
_LONGEST_WAIT_S = 120
# An export has no transcripts.
_UNKNOWN_WORDS = "(spoken words)"
_SILENCE = "The bot did not answer, so this expects silence. If that was the fault, give the reply."
_UNREAD = "A part of this exchange could not be read, so no reply is expected or ruled out."
_TEXTLESS = "The bot answered without text, so no reply is expected or ruled out."
# From 1971, where a scenario's clock can start, and no wider than its longest jump.
_DATES = range(365 * 86_400, 101 * 365 * 86_400)


def _pause(seconds: int) -> Data:
    minutes, rest = divmod(seconds, 60)
    amounts = (minutes // 1440, "d"), (minutes // 60 % 24, "h"), (minutes % 60, "m"), (rest, "s")
    duration = " ".join(f"{amount}{unit}" for amount, unit in amounts if amount)
    return {"wait": duration} if seconds <= _LONGEST_WAIT_S else {"clock": f"+{duration}"}


class StepWriter:
    """Also counts what the head of the scenario must know."""

    def __init__(self, cast: Cast, has_bot: bool, snapshots: str | None = None) -> None:
        self._cast, self._has_bot, self._snapshots = cast, has_bot, snapshots
        self._latest: int | None = None
        self.start: str | None = None
        self.turns = self.left_out = self.unchecked_answers = self.shortened = self.undated = 0
        self.longest_exchange_bytes = self.consultations = 0
        self.has_topics = False

    def steps_of(self, exchange: Exchange) -> Iterator[Data]:
        message = exchange.opening
        self.left_out += exchange.textless_answers
        if (message.has_text or message.media) and not exchange.is_unasked:
            yield from self._pause_until(message.date)
            yield from self._turns(exchange)
            return
        self.left_out += not exchange.is_unasked and not message.unread
        if exchange.answer:
            self.unchecked_answers += 1
            occasion = "Unasked" if exchange.is_unasked else "To a message that is left out"
            note = f"{occasion}, the bot said: {self._cast.scrub(exchange.answer)}"
            yield {"name": note, "wait": "0s"}

    def _pause_until(self, date: int | None) -> Iterator[Data]:
        if date is None or date not in _DATES:
            self.undated += 1
            return
        if self._latest is None:
            self.start = f"{datetime.fromtimestamp(date, UTC):%Y-%m-%dT%H:%M:%SZ}"
        elif date > self._latest:
            yield _pause(date - self._latest)
        self._latest = max(date, self._latest or 0)

    def _posting(self, message: Message) -> Data:
        sender, say = self._cast.name_of(message.sender_id), self._cast.scrub(message.text)
        self.shortened += len(say) > TELEGRAM_TEXT_MAX
        self.has_topics |= bool(message.topic)
        quote = self._cast.scrub(message.quoted)[:TELEGRAM_TEXT_MAX] if message.quoted else ""
        keys = {
            "say": say[:TELEGRAM_TEXT_MAX] if say.strip() else None,
            "media": message.media,
            "from": sender if sender != OWNER else None,
            "group": self._cast.group,
            "topic": message.topic,
            "quote": quote if quote.strip() else None,
            "edited": message.is_edit,
        }
        return {key: value for key, value in keys.items() if value}

    def _turns(self, exchange: Exchange) -> Iterator[Data]:
        message = exchange.opening
        posting, answer = self._posting(message), self._cast.scrub(exchange.answer)
        checks: dict[str, Data] = {}
        say, notes = posting.get("say", ""), []
        if message.quotes_bot and "quote" in posting:
            notes.append(f"In reply to the bot's: {posting['quote']}")
        if message.media == "voice" and not message.is_edit:
            posting["transcript"] = _UNKNOWN_WORDS
            say = f"{say}\n{_UNKNOWN_WORDS}".lstrip("\n")
        if not say or (message.is_edit and not answer):
            # Bare media is passed over, and so is an edit that changed no text.
            self.unchecked_answers += bool(answer)
            notes += [f"The bot answered: {answer}"] if answer else []
        elif exchange.is_in_doubt or (exchange.textless_answers and not answer):
            self.unchecked_answers += bool(answer)
            self.consultations += 1
            notes.append(_UNREAD if exchange.is_in_doubt else _TEXTLESS)
            notes += [f"The bot answered: {answer}"] if answer else []
        elif answer or self._has_bot:
            checks = {"llm": {"reply": answer}, "expect": {"reply": answer or None}}
            notes += [] if answer else [_SILENCE]
        else:
            checks = {"expect": {"reply": say}}
        self.consultations += bool(checks)
        # An edit may turn out to be no turn.
        if checks and self._snapshots and not message.is_edit:
            file = f"{self._snapshots}/{self.consultations:04}.txt"
            checks["expect"]["prompt"] = {"snapshot": file}
        size = len(f"{say}{answer or say}{posting.get('quote', '')}".encode())
        self.longest_exchange_bytes = max(self.longest_exchange_bytes, size)
        self.turns += 1 + message.was_edited
        yield {**({"name": " ".join(notes)} if notes else {}), "turn": posting | checks}
        if message.was_edited:
            yield {"turn": {**posting, "edited": True}}
