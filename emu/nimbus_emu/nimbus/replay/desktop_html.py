"""Reads the pages of one chat in the HTML export of Telegram Desktop or Telegram for macOS."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TextIO, cast

from lxml import etree

from nimbus_emu.errors import BadInput
from nimbus_emu.nimbus.replay.chat import NO_KNOWN_CONTENT, UNSUPPORTED, Message
from nimbus_emu.nimbus.replay.html_dates import dates_of
from nimbus_emu.nimbus.replay.json_export import HOW_TO_EXPORT
from nimbus_emu.nimbus.replay.json_stream import VALUE_CHARACTERS_MAX
from nimbus_emu.nimbus.replay.recording import Recording
from nimbus_emu.services.telegram.messages import Media

Element = etree._Element

_CHUNK = 65_536
# In one message. Each takes some 300 bytes of memory.
_TAGS_MAX = 200_000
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
_MESSAGE_NUMBER = re.compile(r"message(-?[0-9]{1,18})$")
_GROUP_SUBTITLE = re.compile(r"[0-9].* (member|subscriber)s?")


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


def _number_in(reference: str) -> int | None:
    return int(found[1]) if (found := _MESSAGE_NUMBER.search(reference)) else None


def _replied_number(parts: dict[str, Element]) -> int | None:
    link = parts["reply_to"].find("a") if "reply_to" in parts else None
    return None if link is None else _number_in(link.get("href", ""))


def _unread_of(parts: dict[str, Element], has_content: bool) -> str:
    if any(name.startswith("rich") for name in parts):
        return "rich message(s) in HTML, which the JSON export would give"
    return "" if has_content or "media_wrap" in parts else NO_KNOWN_CONTENT


def _media_of(parts: dict[str, Element]) -> Media | None:
    # A sticker that was not downloaded is drawn like a photo that was not.
    if "media_photo" in parts and _text_of(parts.get("title")).startswith("Sticker"):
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
        # Read since the last message ended.
        self._characters = self._tags = 0
        self.linked_pages: set[str] = set()

    def read_page(self, name: str, file: TextIO) -> None:
        # Without `huge_tree`, libxml2 stops without a word at a text of 10 MB.
        parser = etree.HTMLPullParser(events=("end",), tag=("div", "a"), huge_tree=True)
        self._has_history, ending = False, ""
        while chunk := file.read(_CHUNK):
            ending = (ending + chunk)[-_CHUNK:]
            self._check_size(name, chunk)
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

    def _check_size(self, name: str, chunk: str) -> None:
        self._characters += len(chunk)
        self._tags += chunk.count("<")
        if self._characters > VALUE_CHARACTERS_MAX or self._tags > _TAGS_MAX:
            limit = f"the limit of {VALUE_CHARACTERS_MAX:,} characters or {_TAGS_MAX:,} tags"
            raise BadInput(f"{name}: one message is longer than {limit}")

    def _take_events(self, parser: etree.HTMLPullParser) -> None:
        for _, element in cast("Iterable[tuple[str, Element]]", parser.read_events()):
            classes = _classes(element)
            if "history" in classes:
                self._has_history = True
            elif "page_header" in classes:
                self._read_header(element)
            elif "pagination" in classes:
                self.linked_pages.update(link.get("href", "") for link in element.iter("a"))
            elif "message" in classes:
                if "default" in classes:
                    self._add(element)
                else:
                    self._note_service(element)
                self._characters = self._tags = 0
                # What is read goes, so that a page of any length fits.
                element.clear()
                if (history := element.getparent()) is not None:
                    del history[: history.index(element)]

    def _read_header(self, header: Element) -> None:
        """On macOS a line under the name tells the kind of chat."""
        parts = {name: node for node in header.iter("div") for name in _classes(node)}
        self._chat.name = _text_of(parts.get("name", header)) or None
        subtitle = _text_of(parts.get("subtitle"))[:100]
        self._chat.is_with_bot |= subtitle in ("bot", "бот")
        self._chat.is_group |= bool(_GROUP_SUBTITLE.fullmatch(subtitle))

    def _note_service(self, element: Element) -> None:
        text, number = _text_of(element), _number_in(element.get("id", "")) or 0
        if text.startswith("This message is not supported"):
            self._recording.add(self._chat, UNSUPPORTED)
        elif " created topic " in text and number > 0:
            self._chat.topics.add(number)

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
        if "forwarded_from" in parts:
            author = _text_of(parts["forwarded_from"]).removeprefix("Forwarded from ")
            self._recording.note_names(author)
        # A call is drawn as a message, but is a service message.
        if "media_call" in parts:
            return
        stamp = parts.get("date", element)
        date, local_date = dates_of(stamp.get("title", ""))
        if date is None:
            self._chat.not_understood["date(s)"] += 1
        text, media = _text_of(parts.get("text")), _media_of(parts)
        message = Message(
            self._sender,
            self._sender or None,
            date,
            text,
            local_date,
            media,
            was_edited=(stamp.text or "").lstrip().startswith("edited"),
            unread=_unread_of(parts, bool(text or media)),
        )
        message = self._recording.as_reply(self._chat, message, _replied_number(parts))
        self._recording.add(self._chat, message, number=_number_in(element.get("id", "")))
        if "bot_buttons_table" in parts or _BOT_COMMAND.match(text):
            self._chat.is_with_bot = True

    def _find_sides(self) -> None:
        """A private chat is named after the other side; commands or buttons show it is a bot."""
        chat = self._chat
        chat.is_group |= len(chat.senders) > 2
        if not chat.is_group and re.search(r"(\b|_)(?i:bot)$|Bot$", chat.name or ""):
            chat.is_with_bot = True
        is_bots_name = chat.is_with_bot and not chat.is_group and chat.name in chat.senders
        chat.bot_id = chat.name if is_bots_name else None
