"""Reads Telegram Desktop's JSON export, of one chat or of a whole account."""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nimbus_emu.errors import BadInput
from nimbus_emu.files import read_text
from nimbus_emu.replay.chat import Chat, Message

EXPORT_BYTES_MAX = 256_000_000
_HOW = "In Telegram Desktop choose Export chat history, with the format JSON."
# Desktop has written control characters as \x01, and custom emoji files without quotes.
_HEX_ESCAPE = re.compile(r"\\\\|\\x([0-9a-fA-F]{2})")
_BARE_DOCUMENT = re.compile(
    r'(?m)^(\s*"document_id": )([^"\s0-9][^\n]*?|[0-9]+[^0-9,\s][^\n]*?)?(,?)$'
)


def _repair(text: str) -> str:
    text = _HEX_ESCAPE.sub(lambda match: f"\\u00{match[1]}" if match[1] else match[0], text)
    return _BARE_DOCUMENT.sub(lambda match: match[1] + json.dumps(match[2] or "") + match[3], text)


def _parse(path: Path) -> Any:
    text = read_text(path, EXPORT_BYTES_MAX)
    if not text.lstrip().startswith("{"):
        raise BadInput(f"{path}: not a Telegram Desktop JSON export. {_HOW}")
    try:
        return json.loads(_repair(text), strict=False)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        problem = "the file is cut off" if is_cut else f"not valid JSON: {error.msg}"
        raise BadInput(f"{path}:{error.lineno}: {problem}") from None
    except (RecursionError, ValueError):
        raise BadInput(f"{path}: nested too deeply, or holds an absurd number") from None


def _text_of(text: Any) -> str:
    if isinstance(text, list):
        return "".join(map(_text_of, text))
    if isinstance(text, dict):
        return _text_of(text.get("text"))
    # Unpaired surrogates cannot be written to a file.
    return re.sub("[\ud800-\udfff]", "\ufffd", text) if isinstance(text, str) else ""


def _date_of(message: dict[str, Any]) -> int | None:
    with suppress(KeyError, ValueError, TypeError, OverflowError):
        return int(message["date_unixtime"])
    with suppress(KeyError, ValueError, TypeError):
        return int(datetime.fromisoformat(message["date"]).replace(tzinfo=UTC).timestamp())
    return None


def _is_same_user(sender_id: str, chat_id: Any) -> bool:
    """Old exports add 2**32 to some ids and not to others."""
    digits = sender_id.removeprefix("user")
    return (
        digits.isdecimal() and isinstance(chat_id, int) and abs(int(digits) - chat_id) in (0, 2**32)
    )


def _chat_of(chat: dict[str, Any]) -> Chat:
    messages = [
        Message(
            str(row.get("from_id", row.get("from"))),
            row.get("from"),
            _date_of(row),
            _text_of(row.get("text")),
        )
        for row in chat["messages"]
        if isinstance(row, dict) and row.get("type") != "service"
    ]
    is_with_bot = chat.get("type") == "bot_chat"
    senders = {message.sender_id for message in messages} if is_with_bot else ()
    bot_id = next((sender for sender in senders if _is_same_user(sender, chat.get("id"))), None)
    return Chat(chat.get("id"), chat.get("name"), messages, is_with_bot, bot_id)


def read_export(path: Path) -> list[Chat]:
    if path.is_dir():
        path /= "result.json"
    export = _parse(path)
    sections = [export.get(name) for name in ("chats", "left_chats")]
    lists = [section.get("list") for section in sections if isinstance(section, dict)]
    chats = [chat for listed in lists if isinstance(listed, list) for chat in listed] or [export]
    found = [
        chat for chat in chats if isinstance(chat, dict) and isinstance(chat.get("messages"), list)
    ]
    if not found:
        raise BadInput(f"{path}: holds no chat, so it is no Telegram Desktop JSON export. {_HOW}")
    return [_chat_of(chat) for chat in found]
