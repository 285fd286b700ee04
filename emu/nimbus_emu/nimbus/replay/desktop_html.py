"""Reads the pages of one chat in Telegram Desktop's HTML export."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import TextIO, cast

from lxml import etree

from nimbus_emu.errors import BadInput
from nimbus_emu.nimbus.replay.chat import Message
from nimbus_emu.nimbus.replay.json_export import HOW_TO_EXPORT
from nimbus_emu.nimbus.replay.recording import Recording
from nimbus_emu.services.telegram.messages import Media

Element = etree._Element

_CHUNK = 65_536
_MEDIA: dict[str, Media] = {
    "media_voice_message": "voice",
    "sticker_wrap": "sticker",
    "photo_wrap": "photo",
    "media_photo": "photo",
    "video_file_wrap": "video",
    "animated_wrap": "video",
    "media_video": "video",
    "media_audio_file": "audio",
    "media_file": "document",
}
_BOT_COMMAND = re.compile(r"/[a-z][a-z0-9_]*(@\w+)?(\s|$)")


def _classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def _text_of(element: Element | None) -> str:
    if element is None:
        return ""
    parts = []
    for event, node in etree.iterwalk(element, events=("start", "end")):
        if event == "start":
            parts.append("\n" if node.tag == "br" else node.text or "")
        elif node is not element:
            parts.append(node.tail or "")
    return "".join(parts).strip(" \t\n")


def _name_in(element: Element) -> str:
    """Without the `via @bot` or the date that may follow it."""
    return (element.text or "").partition(" via @")[0].strip()


def _dates_of(title: str) -> tuple[int | None, int | None]:
    """The time since 1970, and the same by the exporter's wall clock."""
    with suppress(ValueError):
        form = "%d.%m.%Y %H:%M:%S UTC%z" if "UTC" in title else "%d.%m.%Y %H:%M:%S"
        date = datetime.strptime(title.strip(), form)
        local = int(date.replace(tzinfo=UTC).timestamp())
        return int(date.timestamp()) if date.tzinfo else local, local
    return None, None


def _media_of(parts: dict[str, Element]) -> Media | None:
    # A sticker that was not downloaded is drawn like a photo that was not.
    if "media_photo" in parts and _text_of(parts.get("title")) == "Sticker":
        return "sticker"
    return next((media for name, media in _MEDIA.items() if name in parts), None)


class HtmlChat:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._chat = recording.new_chat()
        # The pages hold no ids, so chats are numbered.
        self._chat.id = len(recording.chats)
        self._sender = ""
        self._has_history = False
        self.linked_pages: set[str] = set()

    def read_page(self, name: str, file: TextIO) -> None:
        parser = etree.HTMLPullParser(events=("end",), tag=("div", "a"))
        self._has_history, ending = False, ""
        while chunk := file.read(_CHUNK):
            ending = (ending + chunk)[-_CHUNK:]
            parser.feed(chunk)
            self._take_events(parser)
        with suppress(etree.XMLSyntaxError):
            parser.close()
        self._take_events(parser)
        if not self._has_history:
            raise BadInput(f"{name}: this page holds no Telegram chat. {HOW_TO_EXPORT}")
        if "</html>" not in ending.lower():
            raise BadInput(f"{name}: the file is cut off")
        self._find_sides()

    def _take_events(self, parser: etree.HTMLPullParser) -> None:
        for _, element in cast("Iterable[tuple[str, Element]]", parser.read_events()):
            classes = _classes(element)
            if "history" in classes:
                self._has_history = True
            elif "page_header" in classes:
                self._chat.name = _text_of(element) or None
            elif "pagination" in classes:
                self.linked_pages.add(element.get("href", ""))
            elif "message" in classes:
                if "default" in classes:
                    self._add(element)
                # What is read goes, so that a page of any length fits.
                element.clear()
                if (history := element.getparent()) is not None:
                    del history[: history.index(element)]

    def _add(self, element: Element) -> None:
        parts: dict[str, Element] = {}
        for node in element.iter("div", "a", "table"):
            classes, parent = _classes(node), node.getparent()
            if "from_name" in classes and parent is not None and "forwarded" in _classes(parent):
                self._recording.note_names(_name_in(node))
            else:
                parts = dict.fromkeys(classes, node) | parts
        if "from_name" in parts:
            self._sender = _name_in(parts["from_name"])
        date, local_date = _dates_of(parts.get("date", element).get("title", ""))
        text = _text_of(parts.get("text"))
        message = Message(
            self._sender, self._sender or None, date, text, local_date, _media_of(parts)
        )
        self._recording.add(self._chat, message)
        if "bot_buttons_table" in parts or _BOT_COMMAND.match(text):
            self._chat.is_with_bot = True

    def _find_sides(self) -> None:
        """A private chat is named after the other side; commands or buttons show it is a bot."""
        chat = self._chat
        chat.is_group = len(chat.senders) > 2
        if not chat.is_group and re.search(r"(\b|_)(?i:bot)$|Bot$", chat.name or ""):
            chat.is_with_bot = True
        is_bots_name = chat.is_with_bot and not chat.is_group and chat.name in chat.senders
        chat.bot_id = chat.name if is_bots_name else None
