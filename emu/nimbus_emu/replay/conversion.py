"""Writes a chat as a scenario: the humans speak, and the provider answers as the bot once did."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import yaml

from nimbus_emu.errors import BadInput
from nimbus_emu.replay.chat import Chat, Message

_TELEGRAM_TEXT_MAX = 4096
# A longer silence jumps the calendar, which costs no time on any target.
_LONGEST_WAIT_S = 120
_DATES = range(365 * 86_400, 1000 * 365 * 86_400)
_HEADER = """\
# Imported from a Telegram export. The texts are as they were sent: read them before sharing this.
# An export holds only what was visible, so this checks delivery, order, heap and that nothing
# crashes. To check more, add to a turn's `llm` (such as mem_write) and to its `expect`.
"""


class _Flow(dict[str, Any]):
    """A mapping that is written on one line."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.Node:
    return dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, None if text.isprintable() else '"'
    )


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(
    _Flow, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, True)
)


@dataclass
class _Exchange:
    message: Message
    answers: list[str] = field(default_factory=list)


def choose_chat(chats: list[Chat], wanted: str | None) -> Chat:
    matching = [chat for chat in chats if wanted in (None, str(chat.id), chat.name)]
    if len(matching) == 1:
        return matching[0]
    problem = "several chats match" if matching else f"there is no chat {wanted}"
    raise BadInput("\n  ".join([f"{problem}; choose one with --chat ID:", *map(str, chats)]))


def _bot_of(chat: Chat, named: str | None) -> str | None:
    senders = {message.sender_id: message.sender for message in chat.messages}
    if named is None and (chat.bot_id or not chat.is_with_bot or len(senders) < 2):
        return chat.bot_id
    for sender_id, name in senders.items():
        if named and named in (name, sender_id, sender_id.removeprefix("user")):
            return sender_id
    problem = f"no sender is {named}" if named else "cannot tell which sender is the bot"
    listed = (f"{sender_id}  {name}" for sender_id, name in senders.items())
    raise BadInput("\n  ".join([f"{problem}; choose one with --bot ID:", *listed]))


def _exchanges(chat: Chat, bot_id: str | None) -> list[_Exchange]:
    exchanges: list[_Exchange] = []
    for message in chat.messages:
        if message.sender_id != bot_id:
            exchanges.append(_Exchange(message))
        elif exchanges and message.text.strip():
            exchanges[-1].answers.append(message.text)
    return [exchange for exchange in exchanges if exchange.message.text.strip()]


def _turn(exchange: _Exchange, sender: str, has_bot: bool) -> dict[str, Any]:
    # The firmware's strings end at a NUL.
    say = exchange.message.text.replace("\0", " ")[:_TELEGRAM_TEXT_MAX]
    turn: dict[str, Any] = {"say": say, **({} if sender == "owner" else {"from": sender})}
    if not has_bot:
        return {**turn, "expect": _Flow(reply=say)}
    reply = "\n\n".join(exchange.answers).replace("\0", " ")
    return {**turn, "llm": _Flow(reply=reply), "expect": _Flow(reply=reply or None)}


def _pause(seconds: int) -> dict[str, str]:
    minutes, rest = divmod(seconds, 60)
    amounts = (minutes // 1440, "d"), (minutes // 60 % 24, "h"), (minutes % 60, "m"), (rest, "s")
    duration = " ".join(f"{amount}{unit}" for amount, unit in amounts if amount)
    return {"wait": duration} if seconds <= _LONGEST_WAIT_S else {"clock": f"+{duration}"}


def to_scenario(chat: Chat, bot: str | None) -> str:
    bot_id = _bot_of(chat, bot)
    exchanges = _exchanges(chat, bot_id)
    if not exchanges:
        raise BadInput(f"chat {chat.id} has no text message from a person to replay")
    ids = dict.fromkeys(exchange.message.sender_id for exchange in exchanges)
    names = {
        sender: f"person-{index + 1}" if index else "owner" for index, sender in enumerate(ids)
    }
    device: dict[str, Any] = {"allow": list(names.values())[1:]} if len(names) > 1 else {}
    steps: list[dict[str, Any]] = []
    latest = None
    for exchange in exchanges:
        date = exchange.message.date
        if date is not None and date in _DATES:
            if latest is None:
                device["clock"] = f"{datetime.fromtimestamp(date, UTC):%Y-%m-%dT%H:%M:%SZ}"
            elif date > latest:
                steps.append(_pause(date - latest))
            latest = max(date, latest or 0)
        steps.append(
            {"turn": _turn(exchange, names[exchange.message.sender_id], bot_id is not None)}
        )
    left_out = len(chat.messages) - sum(1 + len(exchange.answers) for exchange in exchanges)
    header = _HEADER
    if not bot_id:
        header += "# The chat has no bot side (name one with --bot), so the provider echoes.\n"
    if left_out:
        header += f"# Left out: {left_out} message(s) without text, or answering none with text.\n"
    scenario = {
        "name": "Replay of a Telegram chat",
        "device": device,
        "limits": {"heap_floor": 52_000},
    }
    return header + yaml.dump(
        {**scenario, "steps": steps},
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        width=2**30,
    )
