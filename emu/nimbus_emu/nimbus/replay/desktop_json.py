"""Reads the parts of Telegram Desktop's JSON export, of one chat or of a whole account."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from nimbus_emu.nimbus.replay.chat import NO_KNOWN_CONTENT, UNSUPPORTED, Chat, Message
from nimbus_emu.nimbus.replay.json_fields import (
    Fields,
    as_fields,
    as_integer,
    as_list,
    as_string,
    full_name,
    handle_of,
)
from nimbus_emu.nimbus.replay.json_stream import JsonStream
from nimbus_emu.nimbus.replay.recording import Recording
from nimbus_emu.nimbus.replay.rich_text import read_rich_message
from nimbus_emu.services.telegram.messages import Media

_MEDIA: dict[str, Media] = {
    "voice_message": "voice",
    "sticker": "sticker",
    "audio_file": "audio",
    "video_file": "video",
    "video_message": "video",
    "animation": "video",
}
_NAME_KEYS = ("forwarded_from", "saved_from", "author", "actor", "inviter")
_OTHER_CONTENT = (
    *("poll", "location_information", "place_name", "contact_information", "todo_list", "dice"),
    *("game_title", "invoice_information", "giveaway_information", "giveaway_results"),
    *("paid_stars_amount", "self_destruct_period_seconds"),
)


def _text_of(text: Any) -> str:
    if isinstance(text, str):
        return as_string(text)
    parts = text if isinstance(text, list) else [text]
    return "".join(
        as_string(part.get("text") if isinstance(part, dict) else part) for part in parts
    )


def _local_date_of(row: Fields) -> int | None:
    with suppress(ValueError):
        date = datetime.fromisoformat(as_string(row.get("date")))
        return int(date.replace(tzinfo=UTC).timestamp())
    return None


def _media_of(row: Fields) -> Media | None:
    if row.get("photo"):
        return "photo"
    return _MEDIA.get(as_string(row.get("media_type")), "document" if row.get("file") else None)


def _message_of(row: Fields, recording: Recording) -> Message:
    if row.get("type") == "unsupported":
        return UNSUPPORTED
    text, media, unread = _text_of(row.get("text")), _media_of(row), ""
    if row.get("rich_message") is not None:
        rich, unread = read_rich_message(row["rich_message"], recording)
        text = rich or text
    elif not text and not media and row.keys().isdisjoint(_OTHER_CONTENT):
        unread = NO_KNOWN_CONTENT
    local_date = _local_date_of(row)
    edited = as_string(row.get("edited"))
    return Message(
        as_string(str(row.get("from_id") or row.get("from"))),
        as_string(row.get("from")) or None,
        as_integer(row.get("date_unixtime")) or local_date,
        text,
        local_date,
        media,
        # Old exports date the edit of an unedited message to the epoch, in local time.
        was_edited=bool(edited) and not edited.startswith(("1970", "1969")),
        unread=unread,
    )


def _is_same_user(sender_id: str, chat_id: int | None) -> bool:
    """Old exports add 2**32 to some ids and not to others."""
    number = as_integer(sender_id.removeprefix("user"))
    return number is not None and chat_id is not None and abs(number - chat_id) in (0, 2**32)


def _note_contact(contact: Fields, recording: Recording) -> None:
    recording.note_names(full_name(contact))
    recording.phones.add(as_string(contact.get("phone_number")))


def _note_people(row: Fields, recording: Recording) -> None:
    if names := [*filter(None, map(row.get, _NAME_KEYS)), *as_list(row.get("members"))]:
        recording.note_names(*map(as_string, names))
    if "contact_information" in row:
        _note_contact(as_fields(row["contact_information"]), recording)
    for part in map(as_fields, as_list(row.get("text"))):
        if part.get("type") == "mention_name":
            recording.note_person(str(part.get("user_id")), as_string(part.get("text")))


def read_messages(stream: JsonStream, recording: Recording) -> Chat:
    chat = recording.new_chat()
    for row in filter(None, map(as_fields, stream.values())):
        _note_people(row, recording)
        number = as_integer(row.get("id"))
        if row.get("type") != "service":
            message = _message_of(row, recording)
            # With a peer, it replies to a message of another chat.
            if "reply_to_message_id" in row and "reply_to_peer_id" not in row:
                message = recording.as_reply(chat, message, as_integer(row["reply_to_message_id"]))
            recording.add(chat, message, number=number)
        elif row.get("action") == "topic_created" and number and number > 0:
            chat.topics.add(number)
    return chat


def describe_chat(chat: Chat, fields: Fields) -> None:
    kind = as_string(fields.get("type"))
    chat.id, chat.name = as_integer(fields.get("id")), as_string(fields.get("name")) or None
    chat.is_group, chat.is_with_bot = kind.endswith(("group", "channel")), kind == "bot_chat"
    if chat.is_with_bot:
        chat.bot_id = next((each for each in chat.senders if _is_same_user(each, chat.id)), None)


def note_account(fields: Fields, recording: Recording) -> None:
    """The owner and the contacts are read only so that texts which mention them are scrubbed."""
    if owner := as_fields(fields.get("personal_information")):
        recording.note_person(str(owner.get("user_id")), full_name(owner), handle_of(owner))
        _note_contact(owner, recording)
    for contact in as_list(as_fields(fields.get("contacts")).get("list")):
        _note_contact(as_fields(contact), recording)
