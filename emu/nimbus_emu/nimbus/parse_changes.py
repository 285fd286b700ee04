"""What a parser changed in a turn without saying so, found by comparing its input and output."""

import json
from collections.abc import Iterator
from typing import Any

from nimbus_emu.bench.checks import show
from nimbus_emu.language.matching import is_equal

_NOTHING: tuple[Any, ...] = (None, "", [], {})


def unnoted_changes(text: bytes, turn: dict[str, Any], notes: list[str]) -> list[str]:
    """The parser has accepted `text`, which may have more after the turn."""
    readable = text.decode(errors="replace").lstrip()
    given, _ = json.JSONDecoder(strict=False).raw_decode(readable)
    noted = dict(note.partition(": ")[::2] for note in notes)
    return [*_changes(given, turn, "", noted)]


def _changes(given: Any, kept: Any, where: str, noted: dict[str, str]) -> Iterator[str]:
    if where in noted or given in _NOTHING:
        return
    if isinstance(given, dict) and isinstance(kept, dict):
        for name, value in given.items():
            yield from _changes(value, kept.get(name), f"{where}.{name}".removeprefix("."), noted)
    elif isinstance(given, list) and isinstance(kept, list):
        places = ((f"{where}[{index}]", item) for index, item in enumerate(given))
        left = (each for each in places if not noted.get(each[0], "").startswith("dropped"))
        for (place, item), kept_item in zip(left, kept, strict=False):
            yield from _changes(item, kept_item, place, noted)
    elif kept in _NOTHING:
        yield f"{where}: {show(given)} was ignored"
    elif not is_equal(given, kept):
        yield f"{where}: {show(given)} became {show(kept)}"
