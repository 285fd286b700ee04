"""What an imported scenario calls a chat's people, and what it may show of their texts."""

from typing import Literal

from nimbus_emu.nimbus.replay.chat import Chat
from nimbus_emu.nimbus.replay.privacy import Pseudonyms
from nimbus_emu.nimbus.replay.recording import Recording
from nimbus_emu.services.telegram.people import OWNER

Privacy = Literal["full", "keep_names", "verbatim"]


def _pseudonyms_for(
    recording: Recording, chat: Chat, bot_id: str | None, privacy: Privacy
) -> Pseudonyms:
    pseudonyms = Pseudonyms(keeps_names=privacy != "full")
    # The chat's own people first, so that a shared first name is taken for theirs.
    for person_id in dict.fromkeys([*chat.senders, *recording.people]):
        names = list(recording.people[person_id])
        if person_id != bot_id and not _is_group_or_bot(person_id, names):
            pseudonyms.learn_person(person_id, *names)
            continue
        pseudonyms.learn_id(person_id)
        for name in names:
            pseudonyms.learn_name(name)
    for each in recording.chats:
        pseudonyms.learn_id(each.id or 0)
        pseudonyms.learn_name(each.name or "")
    for name in recording.other_names:
        pseudonyms.learn_name(name)
    for phone in recording.phones:
        pseudonyms.learn_phone(phone)
    return pseudonyms


def _is_group_or_bot(sender_id: str, names: list[str]) -> bool:
    """Their names are made of ordinary words."""
    is_group = sender_id.startswith(("-", "chat", "channel"))
    return is_group or any(name.lower().endswith("bot") and name[0] == "@" for name in names)


class Cast:
    def __init__(
        self, recording: Recording, chat: Chat, bot_id: str | None, privacy: Privacy
    ) -> None:
        self._chat, self._privacy = chat, privacy
        self._pseudonyms = _pseudonyms_for(recording, chat, bot_id, privacy)
        self._names: dict[str, str] = {}
        self._taken = {OWNER}
        real_group = chat.name if privacy != "full" else None
        self.group = (
            self._unique(self.scrub(real_group) if real_group else "group-1")
            if chat.is_group
            else None
        )

    @property
    def allowed(self) -> list[str]:
        """Besides the owner, among those who were named."""
        return [self.group] if self.group else list(self._names.values())[1:]

    def name_of(self, sender_id: str) -> str:
        """The first to be asked for is the owner."""
        if sender_id not in self._names:
            pseudonym = self._pseudonyms.name_of(sender_id)
            real = self._chat.senders[sender_id] if self._privacy != "full" else None
            name = self.scrub(real) if real else pseudonym
            self._names[sender_id] = self._unique(name) if self._names else OWNER
        return self._names[sender_id]

    def scrub(self, text: str) -> str:
        # The firmware's strings end at a NUL.
        text = text.replace("\0", " ")
        return text if self._privacy == "verbatim" else self._pseudonyms.scrub(text)

    def _unique(self, name: str) -> str:
        """Scenarios take a number for a chat id."""
        if name in self._taken or not name.strip("-0123456789 "):
            name = f"{name} ({len(self._taken) + 1})"
        self._taken.add(name)
        return name
