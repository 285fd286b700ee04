"""Reads a `rich_message` as plain text, laid out as the firmware reads one.

The Bot API and Telegram Desktop name the same things differently, and their names do not clash.
"""

from typing import Any

from nimbus_emu.nimbus.replay.json_fields import (
    Fields,
    as_fields,
    as_list,
    as_string,
    full_name,
    handle_of,
)
from nimbus_emu.nimbus.replay.recording import Recording

_DEPTH_MAX = 64
_WORDS = ("text", "alternative_text", "expression", "source", "formula")
_WORDLESS_INLINES = ("empty", "anchor", "inline_image")
_BLOCKS = (
    *("paragraph", "heading", "pre", "code", "footer", "thinking", "divider", "anchor"),
    *("mathematical_expression", "math", "list", "table", "details", "button_row"),
    *("blockquote", "pullquote", "quote", "collage", "slideshow", "cover", "map"),
    *("animation", "audio", "photo", "video", "voice_note"),
)


class _Reader:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self.is_whole = True

    def lines(self, blocks: Any, depth: int) -> list[str]:
        if depth > _DEPTH_MAX or not isinstance(blocks, list):
            self.is_whole = False
            return []
        return [line for each in blocks for line in self._block(as_fields(each), depth + 1) if line]

    def _block(self, block: Fields, depth: int) -> list[str]:
        self.is_whole &= block.get("type") in _BLOCKS
        lines = [self._inline(block.get(key), depth) for key in ("title", "summary", *_WORDS)]
        if block.get("type") == "list":
            for item in as_list(block.get("items")):
                lines += self._item(as_fields(item), depth)
        elif inner := block.get("blocks") or block.get("items"):
            lines += self.lines(inner, depth)
        elif "block" in block:
            lines += self.lines([block["block"]], depth)
        for row in as_list(block.get("cells") or block.get("rows")):
            cells = map(as_fields, as_list(as_fields(row).get("cells", row)))
            lines.append(" | ".join(self._inline(cell.get("text"), depth) for cell in cells))
        caption = block.get("caption")
        # A medium's caption has a credit of its own; a table's is plain rich text.
        has_parts = isinstance(caption, dict) and "type" not in caption
        closing = as_fields(caption) if has_parts else {**block, "text": caption}
        return lines + [self._inline(closing.get(key), depth) for key in ("text", "credit")]

    def _item(self, item: Fields, depth: int) -> list[str]:
        own = self._inline(item.get("text"), depth)
        first, *rest = [*filter(None, [own]), *self.lines(item.get("blocks", []), depth)] or [""]
        label = as_string(item.get("label") or item.get("num"))
        return [" ".join(filter(None, (label, first))), *rest]

    def _inline(self, text: Any, depth: int) -> str:
        if text is None or isinstance(text, str):
            return as_string(text)
        if depth > _DEPTH_MAX:
            self.is_whole = False
            return ""
        if isinstance(text, list):
            return "".join(self._inline(part, depth + 1) for part in text)
        span = as_fields(text)
        key = next((key for key in _WORDS if key in span), None)
        self.is_whole &= bool(key) or span.get("type") in _WORDLESS_INLINES
        words = self._inline(span[key], depth + 1) if key else ""
        if user := as_fields(span.get("user")):
            self._recording.note_person(str(user.get("id")), full_name(user), handle_of(user))
        elif "user_id" in span:
            self._recording.note_person(str(span["user_id"]), words)
        address = as_string(span.get("url") or span.get("href"))
        return f"{words} ({address})" if address else words


def read_rich_message(rich: Any, recording: Recording) -> tuple[str, str]:
    """The text, and the `unread` of its message."""
    reader, fields = _Reader(recording), as_fields(rich)
    text = "\n".join(reader.lines(fields.get("blocks"), 0))
    # Desktop sets `part` when it holds only the start of a long message.
    is_whole = reader.is_whole and not fields.get("part")
    return text, "" if is_whole else "rich message(s) with unknown or missing parts"
