"""Says how two JSON values differ, in pieces that are equal wherever the same change shows."""

import json
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from nimbus_emu.language.matching import ABSENT, is_equal


class Change(NamedTuple):
    kind: Literal["changed", "added", "removed", "renamed"]
    place: str
    old: tuple[str, ...]
    new: tuple[str, ...]
    # In a text, the last Markdown heading above it.
    heading: str = ""

    @classmethod
    def of(cls, place: str, old: list[str], new: list[str], heading: str = "") -> "Change":
        kind: Any = "changed" if old and new else "added" if new else "removed"
        return cls(kind, place, tuple(old), tuple(new), heading)


def _renames(old: dict[str, Any], new: dict[str, Any]) -> dict[str, str]:
    """A key has been renamed if a new one has its value, or is alone in taking its place."""
    lost, gained = [key for key in old if key not in new], [key for key in new if key not in old]
    if len(lost) == len(gained) == 1 and [*old].index(lost[0]) == [*new].index(gained[0]):
        return {lost[0]: gained[0]}
    found: dict[str, str] = {}
    for key in lost:
        alike = (each for each in gained if each not in found.values() and new[each] == old[key])
        if (name := next(alike, None)) is not None:
            found[key] = name
    return found


def _spelt(value: Any) -> list[str]:
    return [] if value is ABSENT else [json.dumps(value, ensure_ascii=False, default=str)]


def _in_text(old: str, new: str, place: str) -> Iterator[Change]:
    before, after = old.split("\n"), new.split("\n")
    for tag, start, end, *span in SequenceMatcher(None, before, after, False).get_opcodes():
        if tag != "equal":
            heading = next((line for line in before[start::-1] if line.startswith("## ")), "")
            yield Change.of(place, before[start:end], after[slice(*span)], heading)


def _in_lists(
    old: list[Any], new: list[Any], place: str, masked: Collection[str]
) -> Iterator[Change]:
    matcher = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], False)
    for tag, start, end, *span in matcher.get_opcodes():
        pairs = zip_longest(old[start:end], new[slice(*span)], fillvalue=ABSENT)
        for before, after in pairs if tag != "equal" else ():
            yield from changes_between(before, after, place, masked)


def changes_between(
    old: Any, new: Any, place: str = "", masked: Collection[str] = ()
) -> Iterator[Change]:
    """`place` starts each change's path. A list's items all have the same path."""
    if old == new and is_equal(old, new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        names = _renames(old, new)
        yield from (Change("renamed", place, (one,), (other,)) for one, other in names.items())
        old = {names.get(key, key): value for key, value in old.items()}
        for key in {**old, **new}:
            if key not in masked or not (key in old and key in new):
                inside = place + "." * (not place.endswith(" ")) + key
                yield from changes_between(
                    old.get(key, ABSENT), new.get(key, ABSENT), inside, masked
                )
    elif isinstance(old, list) and isinstance(new, list):
        yield from _in_lists(old, new, place + "[]" * (not place.endswith(" ")), masked)
    elif isinstance(old, str) and isinstance(new, str):
        yield from _in_text(old, new, place)
    else:
        yield Change.of(place, _spelt(old), _spelt(new))


def renamed_keys(old: Any, new: Any) -> Iterator[tuple[str, str]]:
    found = changes_between(old, new)
    return ((each.old[0], each.new[0]) for each in found if each.kind == "renamed")
