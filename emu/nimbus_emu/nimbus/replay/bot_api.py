"""Reads the Bot API's Update objects."""

from nimbus_emu.nimbus.replay.chat import Chat, Message
from nimbus_emu.nimbus.replay.json_fields import (
    Fields,
    as_fields,
    as_integer,
    as_list,
    as_string,
    full_name,
    handle_of,
)
from nimbus_emu.nimbus.replay.recording import Recording
from nimbus_emu.services.telegram.messages import Media

_KINDS = (
    *("message", "channel_post", "business_message"),
    *("edited_message", "edited_channel_post", "edited_business_message"),
)
# An animation also has `document`, so it comes first.
_MEDIA: dict[str, Media] = {
    "voice": "voice",
    "photo": "photo",
    "sticker": "sticker",
    "animation": "video",
    "video": "video",
    "video_note": "video",
    "audio": "audio",
    "document": "document",
}
_SERVICE_PREFIXES = (
    *("new_chat_", "left_chat_", "delete_chat_", "migrate_", "pinned_message", "forum_topic_"),
    *("video_chat_", "group_chat_created", "supergroup_chat_created", "channel_chat_created"),
    "message_auto_delete_",
)


def _name_of(party: Fields) -> str | None:
    return as_string(party.get("title")) or full_name(party) or None


def _text_of(message: Fields) -> str:
    return as_string(message.get("text") or message.get("caption"))


class Updates:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._chats: dict[int | None, Chat] = {}
        self.count = 0

    def add(self, update: Fields) -> None:
        self.count += "update_id" in update
        kind = next((kind for kind in _KINDS if as_fields(update.get(kind))), None)
        if not kind:
            return
        message = update[kind]
        self._note_people(message)
        if any(key.startswith(_SERVICE_PREFIXES) for key in message):
            return
        place = as_fields(message.get("chat"))
        sender = as_fields(message.get("sender_chat") or message.get("from")) or place
        replied_to = as_fields(message.get("reply_to_message"))
        date = as_integer(message.get("edit_date") or message.get("date"))
        read = Message(
            str(as_integer(sender.get("id"))),
            _name_of(sender),
            date,
            _text_of(message),
            date,
            next((media for key, media in _MEDIA.items() if message.get(key)), None),
            is_edit=kind.startswith("edited_"),
            quoted=_text_of(replied_to) if as_fields(replied_to.get("from")).get("is_bot") else "",
        )
        # Polls repeat an update until it is confirmed, but its id alone may be used again.
        identity = ascii((update.get("update_id"), message.get("message_id"), date))
        self._recording.add(self._chat_at(place), read, identity if "update_id" in update else None)

    def _chat_at(self, place: Fields) -> Chat:
        chat_id = as_integer(place.get("id"))
        if chat_id not in self._chats:
            chat = self._chats[chat_id] = self._recording.new_chat()
            chat.id, chat.name = chat_id, _name_of(place)
            chat.is_group, chat.has_both_sides = (chat_id or 0) < 0, False
        return self._chats[chat_id]

    def _note_people(self, message: Fields) -> None:
        contact = as_fields(message.get("contact"))
        self._recording.note_names(full_name(contact))
        self._recording.phones.add(as_string(contact.get("phone_number")))
        parties = [
            *map(message.get, ("from", "chat", "forward_from", "left_chat_member")),
            as_fields(message.get("reply_to_message")).get("from"),
            as_fields(message.get("forward_origin")).get("sender_user"),
            *(as_fields(entity).get("user") for entity in as_list(message.get("entities"))),
            *as_list(message.get("new_chat_members")),
        ]
        for party in filter(None, map(as_fields, parties)):
            self._recording.note_person(str(party.get("id")), _name_of(party), handle_of(party))
