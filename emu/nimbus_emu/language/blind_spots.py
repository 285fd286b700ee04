"""Finds a `not_contains` that has passed only because it looked for the wrong thing."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from nimbus_emu.errors import Location
from nimbus_emu.language.expectations import is_matcher
from nimbus_emu.language.matching import find_mismatch
from nimbus_emu.language.values import as_list

_TOOL_NAME = re.compile(r"[a-z]+([._][a-z]+)+")


class BlindSpot(NamedTuple):
    at: Location
    reason: str
    # Otherwise the scenario could be meant as written, as when a key is optional.
    is_certain: bool


def _mappings_in(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    for part in (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    ):
        yield from _mappings_in(part)


def _of_keys(needle: dict[str, Any], items: list[Any], at: Location) -> Iterator[BlindSpot]:
    mappings = [item for item in items if isinstance(item, dict)]
    if not mappings:
        yield BlindSpot(at, "it looks for a mapping where there is none", any(items))
    known = {key for each in mappings for key in each}
    for key, part in needle.items() if mappings else ():
        if key not in known:
            is_deeper = any(key in each for each in _mappings_in(items))
            near = get_close_matches(key, known, n=1, cutoff=0.75)
            hint = (
                "; it lies further down"
                if is_deeper
                else "".join(f"; did you mean `{each}`?" for each in near)
            )
            yield BlindSpot(at, f"nothing there has the key `{key}`{hint}", bool(hint))
        elif isinstance(part, dict) and not is_matcher(part):
            yield from _of_keys(part, [each[key] for each in mappings if key in each], at)


def _of_needle(needle: Any, actual: Any, at: Location) -> Iterator[BlindSpot]:
    if isinstance(needle, dict) and not is_matcher(needle) and actual not in (None, [], {}):
        yield from _of_keys(needle, as_list(actual), at)
    elif isinstance(needle, str) and _TOOL_NAME.fullmatch(needle):
        for other in {needle.replace(".", "_"), needle.replace("_", ".")}:
            if not find_mismatch({"contains": other}, actual):
                yield BlindSpot(at, f"`{needle}` is there, but spelt `{other}`", False)


def blind_spots(expected: Any, actual: Any, at: Location) -> Iterator[BlindSpot]:
    """Of an expectation that `actual` has met."""
    if is_matcher(expected):
        for needle in as_list(expected.get("not_contains", [])):
            yield from _of_needle(needle, actual, (*at, "not_contains"))
    elif isinstance(expected, dict | list):
        for key, part in expected.items() if isinstance(expected, dict) else enumerate(expected):
            yield from blind_spots(part, actual[key], (*at, key))
