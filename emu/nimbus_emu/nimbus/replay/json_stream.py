"""Walks through JSON of any size, mending what Telegram Desktop writes wrongly.

The standard decoder parses each value. The streaming libraries refuse the raw control characters
and half surrogate pairs that it accepts, and report no line.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn, TextIO

from nimbus_emu.errors import BadInput

VALUE_CHARACTERS_MAX = 16_000_000
_CHUNK = 65_536
_DECODER = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
# What is left of a number, a word or an escape where the text stops inside it.
_UNFINISHED = re.compile(r"[\w\\.+-]{0,12}\s*")
# Desktop has written control characters as \x01, and custom emoji files without quotes.
_HEX_ESCAPE = re.compile(r"\\\\|\\x([0-9a-fA-F]{2})")
_BARE_DOCUMENT = re.compile(
    r'(?m)^([ \t]*"document_id": )([^"\s0-9][^\n]*?|[0-9]+[^0-9,\s][^\n]*?)?(,?)$'
)


def _repair(text: str) -> str:
    if "\\x" in text:
        text = _HEX_ESCAPE.sub(lambda match: f"\\u00{match[1]}" if match[1] else match[0], text)
    if '"document_id"' not in text:
        return text
    return _BARE_DOCUMENT.sub(lambda match: match[1] + json.dumps(match[2] or "") + match[3], text)


class JsonStream:
    def __init__(self, name: str, file: TextIO) -> None:
        self._name, self._file = name, file
        self._text, self._at, self._first_line = "", 0, 1

    def refuse(self, problem: str, at: int | None = None) -> NoReturn:
        line = self._first_line + self._text.count("\n", 0, self._at if at is None else at)
        raise BadInput(f"{self._name}:{line}: {problem}")

    def peek(self) -> str:
        """The first character of what comes next, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if not error.msg.startswith("Unterminated") and not self._stops_at(error.pos):
                    self.refuse(f"not valid JSON: {error.msg}", error.pos)
                if not self._read_more():
                    self.refuse("the file is cut off", len(self._text))
            except (RecursionError, ValueError):
                self.refuse("nested too deeply, or holds an absurd number")
            else:
                self._check_length(end - self._at)
                # A number may go on in the next chunk.
                if not self._stops_at(end) or not self._read_more():
                    self._at = end
                    return value

    def keys(self) -> Iterator[str]:
        """Enters an object. The caller reads the value after each key."""
        for _ in self._parts("{", "}"):
            key = self.value()
            if not isinstance(key, str):
                self.refuse("not valid JSON: a key must be text")
            self._take(":")
            yield key

    def elements(self) -> Iterator[None]:
        """Enters an array. The caller reads one value each time."""
        return self._parts("[", "]")

    def values(self) -> Iterator[Any]:
        return (self.value() for _ in self.elements())

    def _parts(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() == closing:
            self._take(closing)
            return
        yield
        while self._take("," + closing) == ",":
            yield

    def _take(self, expected: str) -> str:
        if not (found := self.peek()):
            self.refuse("the file is cut off")
        if found not in expected:
            self.refuse(f"not valid JSON: expected {' or '.join(map(repr, expected))}")
        self._at += 1
        return found

    def _stops_at(self, at: int) -> bool:
        return bool(_UNFINISHED.fullmatch(self._text, at))

    def _check_length(self, length: int) -> None:
        if length > VALUE_CHARACTERS_MAX:
            self.refuse(
                f"one value is longer than the limit of {VALUE_CHARACTERS_MAX:,} characters"
            )

    def _read_more(self) -> bool:
        pending = len(self._text) - self._at
        wanted = max(_CHUNK, min(pending, VALUE_CHARACTERS_MAX - pending))
        # Repairs need whole lines or, where lines are endless, whole escapes.
        chunk = self._file.read(wanted) + self._file.readline(_CHUNK)
        while "\\" in chunk[-3:] and len(chunk) <= VALUE_CHARACTERS_MAX:
            if not (more := self._file.readline(_CHUNK - 1)):
                break
            chunk += more
        if not chunk:
            return False
        self._check_length(pending)
        self._first_line += self._text.count("\n", 0, self._at)
        self._text, self._at = self._text[self._at :] + _repair(chunk), 0
        return True
