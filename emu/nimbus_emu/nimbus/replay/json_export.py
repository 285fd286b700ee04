"""Tells Telegram's JSON formats apart while it streams them, whatever the order of their keys."""

from typing import TextIO

from nimbus_emu.errors import BadInput
from nimbus_emu.nimbus.replay import desktop_json
from nimbus_emu.nimbus.replay.bot_api import Updates
from nimbus_emu.nimbus.replay.json_fields import Fields, as_fields, as_string
from nimbus_emu.nimbus.replay.json_stream import JsonStream
from nimbus_emu.nimbus.replay.recording import Recording

HOW_TO_EXPORT = "In Telegram Desktop choose Export chat history, with the format JSON or HTML."


class _Reader:
    def __init__(self, stream: JsonStream, recording: Recording) -> None:
        self._stream, self._recording = stream, recording
        self._updates = Updates(recording)
        self._explanation = f"it is no Telegram export. {HOW_TO_EXPORT}"

    @property
    def why_no_chat(self) -> str:
        return "none of its updates is a message" if self._updates.count else self._explanation

    def read_documents(self) -> None:
        """One for an export, and many for JSON Lines or a log of polls."""
        while start := self._stream.peek():
            if start == "[":
                for _ in self._stream.elements():
                    self._read_document()
            elif start == "{":
                self._read_document()
            else:
                self._stream.refuse("not valid JSON: expected an object")

    def _read_document(self) -> None:
        fields = self._read_object(is_outermost=True)
        desktop_json.note_account(fields, self._recording)
        if "update_id" in fields:
            self._updates.add(fields)
        elif fields.get("ok") is False:
            self._explanation = f"it is a saved error: {as_string(fields.get('description'))[:200]}"
        elif fields.get("ok") is True:
            self._explanation = "it is an answer of the Bot API without updates"
        elif "@type" in fields:
            self._explanation = "it holds TDLib objects, not Bot API updates"
        elif self._updates.count:
            self._recording.not_understood["JSON value(s) among the updates that are none"] += 1

    def _read_object(self, is_outermost: bool) -> Fields:
        """Streams the long lists, and returns the other members."""
        stream, fields, chat = self._stream, {}, None
        if stream.peek() != "{":
            return as_fields(stream.value())
        for key in stream.keys():  # noqa: SIM118
            start = stream.peek()
            if (key, start) == ("messages", "["):
                chat = desktop_json.read_messages(stream, self._recording)
            elif is_outermost and (key, start) == ("result", "["):
                for update in stream.values():
                    self._updates.add(as_fields(update))
            elif is_outermost and key in ("chats", "left_chats") and start == "{":
                self._read_chat_list()
            else:
                fields[key] = stream.value()
        if chat:
            if not fields.keys() & {"type", "id", "name"} and not any(chat.senders.values()):
                stream.refuse(f"its `messages` have no senders, so {self._explanation}")
            desktop_json.describe_chat(chat, fields)
        return fields

    def _read_chat_list(self) -> None:
        for key in self._stream.keys():  # noqa: SIM118
            if (key, self._stream.peek()) == ("list", "["):
                for _ in self._stream.elements():
                    self._read_object(is_outermost=False)
            else:
                self._stream.value()


def read_json(name: str, file: TextIO, recording: Recording) -> None:
    reader = _Reader(JsonStream(name, file), recording)
    reader.read_documents()
    if not recording.chats:
        raise BadInput(f"{name}: holds no chat; {reader.why_no_chat}")
