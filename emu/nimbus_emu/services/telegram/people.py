"""The chat ids that the names in a scenario stand for."""

import zlib

OWNER = "owner"
# Above 2**32, so firmware that cuts chat ids to 32 bits answers nobody.
OWNER_CHAT = 5_000_000_001


def chat_id_of(sender: str) -> int:
    if sender == OWNER:
        return OWNER_CHAT
    is_id = sender.isascii() and sender.removeprefix("-").isdigit() and len(sender) <= 16
    return int(sender) if is_id else 6_000_000_000 + zlib.crc32(sender.encode())


def group_id_of(group: str) -> int:
    return -abs(chat_id_of(group))


def allowed_chats(allow: list[str], groups: frozenset[str]) -> list[int]:
    """The owner's comes first."""
    others = (group_id_of(name) if name in groups else chat_id_of(name) for name in allow)
    return [OWNER_CHAT, *others]
