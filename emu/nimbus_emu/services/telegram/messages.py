"""Builds the Bot API's Message objects, and remembers the chats that they belong to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

Message = dict[str, Any]
Media = Literal["voice", "photo", "sticker", "document", "video", "audio"]

_MEDIA_DETAILS: dict[Media, dict[str, Any]] = {
    "voice": {"duration": 2, "mime_type": "audio/ogg"},
    "photo": {"width": 800, "height": 600},
    "sticker": {
        "type": "regular",
        "width": 512,
        "height": 512,
        "is_animated": False,
        "is_video": False,
    },
    "document": {"file_name": "document.pdf", "mime_type": "application/pdf"},
    "video": {"width": 640, "height": 480, "duration": 2, "mime_type": "video/mp4"},
    "audio": {"duration": 2, "mime_type": "audio/mpeg"},
}


@dataclass(frozen=True)
class Party:
    """A person, or with a negative id a group."""

    id: int
    name: str


@dataclass(frozen=True)
class Post:
    """What a human does in Telegram."""

    sender: Party
    text: str
    media: Media | None = None
    is_edit: bool = False
    group: Party | None = None
    # Of a voice note.
    audio: bytes = b""

    @property
    def update_kind(self) -> str:
        return "edited_message" if self.is_edit else "message"


def _content(text: str, media: Media | None, message_id: int) -> Message:
    if not media:
        return {"text": text}
    file = {
        "file_id": f"{media}-{message_id}",
        "file_unique_id": f"unique-{message_id}",
        **_MEDIA_DETAILS[media],
    }
    # A photo comes as a list of its sizes.
    attached: Message = {media: [file] if media == "photo" else file}
    return {**attached, **({"caption": text} if text else {})}


class Messages:
    def __init__(self, date: Callable[[], int]) -> None:
        self._date = date
        self._chats: dict[int, dict[str, Any]] = {}
        self._last_posted: dict[int, Message] = {}
        self._count = 0

    def has_chat(self, chat_id: int) -> bool:
        return chat_id in self._chats

    def join(self, chat: Party) -> None:
        kind = (
            {"first_name": chat.name, "type": "private"}
            if chat.id > 0
            else {"title": chat.name, "type": "group"}
        )
        self._chats.setdefault(chat.id, {"id": chat.id, **kind})

    def from_human(self, post: Post) -> Message:
        chat = post.group or post.sender
        self.join(chat)
        sender = {"id": abs(post.sender.id), "is_bot": False, "first_name": post.sender.name}
        if post.is_edit and chat.id in self._last_posted:
            envelope = {**self._last_posted[chat.id], "from": sender}
        else:
            envelope = self._last_posted[chat.id] = self._envelope(chat.id, sender)
        edit = {"edit_date": self._date()} if post.is_edit else {}
        return {**envelope, **edit, **_content(post.text, post.media, envelope["message_id"])}

    def from_bot(
        self, chat_id: int, bot: dict[str, Any], text: str, media: Media | None = None
    ) -> Message:
        envelope = self._envelope(chat_id, bot)
        return {**envelope, **_content(text, media, envelope["message_id"])}

    def _envelope(self, chat_id: int, sender: dict[str, Any]) -> Message:
        self._count += 1
        return {
            "message_id": self._count,
            "from": sender,
            "chat": self._chats[chat_id],
            "date": self._date(),
        }
