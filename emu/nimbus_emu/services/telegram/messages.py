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
    topic: int | None = None
    # The text of the message that it replies to.
    quote: str | None = None
    # A rich message's, in place of `text`.
    blocks: list[Any] | None = None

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
        # The groups that have become supergroups, with their new ids.
        self.moved: dict[int, int] = {}
        self.topics: set[tuple[int, int]] = set()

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
        self.join(chat := post.group or post.sender)
        chat = Party(self.moved.get(chat.id, chat.id), chat.name)
        sender = {"id": abs(post.sender.id), "is_bot": False, "first_name": post.sender.name}
        if post.is_edit and chat.id in self._last_posted:
            envelope = {**self._last_posted[chat.id], "from": sender}
        else:
            envelope = self._last_posted[chat.id] = self._envelope(chat.id, sender)
        edit = {"edit_date": self._date()} if post.is_edit else {}
        content = _content(post.text, post.media, envelope["message_id"])
        if post.blocks is not None:
            content = {"rich_message": {"blocks": post.blocks}}
        return {**envelope, **edit, **self._setting_of(post, chat.id, sender), **content}

    def migrate(self, group: Party) -> list[Message]:
        """Returns the service messages of the old chat and the new."""
        self.join(group)
        new_id = self.moved[group.id] = group.id - 10**12
        self._chats[new_id] = {**self._chats[group.id], "id": new_id, "type": "supergroup"}
        admin = {"id": 1, "is_bot": False, "first_name": "Admin"}
        return [
            {**self._envelope(group.id, admin), "migrate_to_chat_id": new_id},
            {**self._envelope(new_id, admin), "migrate_from_chat_id": group.id},
        ]

    def from_bot(
        self, chat_id: int, bot: dict[str, Any], text: str, media: Media | None = None
    ) -> Message:
        envelope = self._envelope(chat_id, bot)
        return {**envelope, **_content(text, media, envelope["message_id"])}

    def _setting_of(self, post: Post, chat_id: int, sender: dict[str, Any]) -> Message:
        setting: Message = {}
        replied: Message = {} if post.quote is None else {"text": post.quote}
        if post.topic:
            self.topics.add((chat_id, post.topic))
            setting = {"message_thread_id": post.topic, "is_topic_message": True}
            # In a forum, a message that replies to no other replies to the start of its topic.
            replied = replied or {"forum_topic_created": {"name": "Topic", "icon_color": 0}}
        if replied:
            setting["reply_to_message"] = {**self._envelope(chat_id, sender), **replied}
        return setting

    def _envelope(self, chat_id: int, sender: dict[str, Any]) -> Message:
        self._count += 1
        return {
            "message_id": self._count,
            "from": sender,
            "chat": self._chats[chat_id],
            "date": self._date(),
        }
