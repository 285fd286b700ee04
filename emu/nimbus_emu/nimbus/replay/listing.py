"""Lists a recording's chats, with their texts unaltered."""

import json
from collections.abc import Iterator

from nimbus_emu.nimbus.replay.chat import Message
from nimbus_emu.nimbus.replay.recording import Recording
from nimbus_emu.reports.plain_text import printable


def _as_json(message: Message) -> str:
    shown = {key: getattr(message, key) for key in ("sender_id", "sender", "date", "text", "media")}
    return json.dumps({**shown, "edited": message.was_edited or message.is_edit})


def list_as_text(recording: Recording) -> Iterator[str]:
    return (f"{printable(str(chat))}\n" for chat in recording.chats)


def list_as_json(recording: Recording) -> Iterator[str]:
    """In pieces, because the messages need not fit in memory."""
    yield '{"chats": ['
    for number, chat in enumerate(recording.chats):
        head = f'{{"id": {json.dumps(chat.id)}, "name": {json.dumps(chat.name)}, "messages": ['
        yield f", {head}" if number else head
        for index, message in enumerate(recording.messages(chat)):
            yield f", {_as_json(message)}" if index else _as_json(message)
        yield "]}"
    yield "]}\n"
