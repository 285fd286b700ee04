"""Reads the Bot API's Update objects."""

from nimbus_emu.nimbus.replay.chat import NO_KNOWN_CONTENT, Chat, Message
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
from nimbus_emu.nimbus.replay.rich_text import read_rich_message
from nimbus_emu.services.telegram.messages import Media

_KINDS = (
    *("message", "channel_post", "business_message", "guest_message"),
    *("edited_message", "edited_channel_post", "edited_business_message"),
)
# An animation also has `document`, so it comes first.
_MEDIA: dict[str, Media] = {
    "voice": "voice",
    "photo": "photo",
    "live_photo": "photo",
    "sticker": "sticker",
    "animation": "video",
    "video": "video",
    "video_note": "video",
    "audio": "audio",
    "document": "document",
}
_CONTENT = (
    *("text", "caption", "rich_message", *_MEDIA, "poll", "location", "venue", "contact", "dice"),
    *("game", "story", "paid_media", "checklist", "invoice", "giveaway", "giveaway_winners"),
)
# Only so that they are not reported: whatever has no content is left out.
_SERVICE_PREFIXES = (
    *("new_chat_", "left_chat_", "delete_chat_", "migrate_", "pinned_message", "forum_topic_"),
    *("video_chat_", "group_chat_created", "supergroup_chat_created", "channel_chat_created"),
    *("message_auto_delete_", "general_forum_topic_", "voice_chat_", "chat_owner_", "boost_added"),
    *("successful_payment", "refunded_payment", "user_shared", "users_shared", "chat_shared"),
    *("gift", "unique_gift", "connected_website", "write_access_allowed", "passport_data"),
    *("proximity_alert_", "chat_background_set", "checklist_tasks_", "web_app_data"),
    *("direct_message_price_", "paid_message_price_", "giveaway_", "managed_bot_", "poll_option_"),
    *("suggested_post_approv", "suggested_post_declined", "suggested_post_paid"),
    *("suggested_post_refunded", "community_chat_"),
)


def _name_of(party: Fields) -> str | None:
    return as_string(party.get("title")) or full_name(party) or None


def _topic_of(message: Fields) -> int | None:
    """Outside forums, a chain of replies has a thread id too."""
    thread = as_integer(message.get("message_thread_id")) or 0
    return thread if message.get("is_topic_message") and thread > 0 else None


class Updates:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._chats: dict[int | None, Chat] = {}
        self.count = 0

    def add(self, update: Fields) -> None:
        self.count += "update_id" in update
        kind = next((kind for kind in _KINDS if as_fields(update.get(kind))), None)
        if not kind:
            self._recording.not_understood[
                "update(s) without a message, such as button presses"
            ] += 1
            return
        message = update[kind]
        self._note_people(message)
        if all(message.get(key) is None for key in _CONTENT):
            if not any(key.startswith(_SERVICE_PREFIXES) for key in message):
                self._recording.not_understood[NO_KNOWN_CONTENT] += 1
            return
        place = as_fields(message.get("chat"))
        sender = as_fields(message.get("sender_chat") or message.get("from")) or place
        replied_to = as_fields(message.get("reply_to_message"))
        date = as_integer(message.get("edit_date") or message.get("date"))
        text, unread = self._text_of(message)
        quoted, _ = self._text_of(as_fields(message.get("quote")) or replied_to)
        read = Message(
            str(as_integer(sender.get("id"))),
            _name_of(sender),
            date,
            text,
            date,
            next((media for key, media in _MEDIA.items() if message.get(key)), None),
            is_edit=kind.startswith("edited_"),
            quoted=quoted,
            quotes_bot=bool(as_fields(replied_to.get("from")).get("is_bot")),
            topic=_topic_of(message),
            unread=unread,
        )
        # Polls repeat an update until it is confirmed, but its id alone may be used again.
        identity = ascii((update.get("update_id"), message.get("message_id"), date))
        self._recording.add(self._chat_at(place), read, identity if "update_id" in update else None)

    def _text_of(self, message: Fields) -> tuple[str, str]:
        """With the message's `unread`."""
        text = as_string(message.get("text") or message.get("caption"))
        if text or message.get("rich_message") is None:
            return text, ""
        return read_rich_message(message["rich_message"], self._recording)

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
