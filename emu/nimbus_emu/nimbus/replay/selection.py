"""Picks the chat, the bot's side and the period that the user asked for."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from nimbus_emu.errors import BadInput
from nimbus_emu.nimbus.replay.chat import Chat, Message
from nimbus_emu.reports.plain_text import printable

NO_BOT = "none"
_SENDERS_LISTED_MAX = 50


def choose_chat(chats: list[Chat], wanted: str | None) -> Chat:
    matching = [chat for chat in chats if wanted == str(chat.id)] if wanted else chats
    matching = matching or [chat for chat in chats if wanted == chat.name]
    if len(matching) == 1:
        return matching[0]
    problem = "several chats match" if matching else f"there is no chat {wanted}"
    lines = [f"{problem}; choose one with --chat ID:", *map(str, chats)]
    raise BadInput(printable("\n  ".join(lines)))


def ask_for_bot(problem: str, chat: Chat) -> str:
    listed = [
        sender_id if sender_id == name else f"{sender_id}  {name}"
        for sender_id, name in chat.senders.items()
    ]
    if len(listed) > _SENDERS_LISTED_MAX:
        listed[_SENDERS_LISTED_MAX:] = [f"and {len(listed) - _SENDERS_LISTED_MAX} more"]
    return printable("\n  ".join([f"{problem}; choose one with --bot ID:", *listed]))


def choose_bot(chat: Chat, named: str | None) -> str | None:
    """The bot's sender id."""
    if named is None:
        if chat.bot_id or not chat.is_with_bot or len(chat.senders) < 2:
            return chat.bot_id
        raise BadInput(ask_for_bot("cannot tell which sender is the bot", chat))
    matching = [each for each in chat.senders if named in (each, each.removeprefix("user"))]
    matching = matching or [each for each, name in chat.senders.items() if name == named]
    if len(matching) == 1:
        return matching[0]
    if named == NO_BOT:
        return None
    raise BadInput(ask_for_bot(f"{'more than one' if matching else 'no'} sender is {named}", chat))


def _parse_moment(option: str, text: str | None, time_of_day: time) -> datetime | None:
    if text is None:
        return None
    try:
        return datetime.combine(date.fromisoformat(text), time_of_day)
    except ValueError:
        pass
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        problem = f"{option} {text} is not a date; write 2026-03-02 or 2026-03-02T09:30"
        raise BadInput(problem) from None


def _seconds_after(moment: datetime, message: Message) -> float | None:
    """A moment without a zone is meant by the exporter's wall clock."""
    sent = message.date if moment.tzinfo else message.local_date or message.date
    return None if sent is None else sent - moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


@dataclass(frozen=True)
class Period:
    """Both ends belong to it."""

    since: datetime | None = None
    until: datetime | None = None

    @classmethod
    def parse(cls, since: str | None, until: str | None) -> "Period":
        return cls(
            _parse_moment("--since", since, time.min), _parse_moment("--until", until, time.max)
        )

    @property
    def is_limited(self) -> bool:
        return bool(self.since or self.until)

    def holds(self, message: Message) -> bool:
        for moment, direction in ((self.since, 1), (self.until, -1)):
            if moment and (
                (after := _seconds_after(moment, message)) is None or after * direction < 0
            ):
                return False
        return True
