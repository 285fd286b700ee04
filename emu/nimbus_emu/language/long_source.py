"""A long file, such as an imported chat, whose steps are parsed a few at a time."""

import re
from collections.abc import Iterator
from functools import cached_property

from nimbus_emu.errors import Location
from nimbus_emu.language.yaml_source import Source

_CHARACTERS_MIN = 300_000
_PIECE_CHARACTERS = 50_000
_STEPS = re.compile(r"^steps:[ \t]*\r?\n(?=( *- ))", re.MULTILINE)


class LongSource(Source):
    """Only `data` parses it whole."""

    def __init__(self, name: str, text: str, steps: re.Match[str]) -> None:
        self.name, self._text, self._hash_lines = name, text, set()
        self._head, self._item = text[: steps.end()], f"\n{steps[1]}"

    def pieces(self) -> Iterator[tuple[Source, int]]:
        """Each has the file's other keys, and comes with how many lines were left out above it."""
        start, skipped = len(self._head), 0
        while start < len(self._text):
            end = self._text.find(self._item, start + _PIECE_CHARACTERS) + 1 or len(self._text)
            yield Source(self.name, self._head + self._text[start:end]), skipped
            start, skipped = end, skipped + self._text.count("\n", start, end)

    def whole(self) -> Source:
        return Source(self.name, self._text)

    def line_of(self, location: Location) -> int:
        if "data" in vars(self):
            return super().line_of(location)
        match location:
            case ("steps", int(index), *inside):
                for piece, skipped in self.pieces():
                    if index < (count := len(piece.data["steps"])):
                        return piece.line_of(("steps", index, *inside)) + skipped
                    index -= count
        return self._first.line_of(location)

    @cached_property
    def _first(self) -> Source:
        return next(self.pieces())[0]


def source_of(name: str, text: str) -> Source:
    text = text.lstrip("\ufeff")
    steps = _STEPS.search(text, 0, _PIECE_CHARACTERS) if len(text) > _CHARACTERS_MIN else None
    return LongSource(name, text, steps) if steps else Source(name, text)
