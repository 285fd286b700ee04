"""What the turn parser dropped or cut, in words."""

from nimbus_model.firmware.util.text import byte_length, cap_utf8

_NOTES_MAX = 64


class ParseNotes:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, where: str, what: str) -> None:
        if len(self.lines) < _NOTES_MAX:
            self.lines.append(f"{where}: {what}")

    def cap(self, text: str, size: int, where: str) -> str:
        kept = cap_utf8(text, size)
        if kept != text:
            self.add(where, f"cut from {byte_length(text)} to {byte_length(kept)} bytes")
        return kept
