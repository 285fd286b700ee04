"""Turns a mismatch into a failure that says what was expected and what happened."""

import json
from typing import Any

from nimbus_emu.bench.warnings import warn
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.blind_spots import blind_spots
from nimbus_emu.language.matching import ABSENT, Mismatch, find_mismatch

_SHOWN_MAX = 600
_WORDING = {
    "contains": "something that contains ",
    "not_contains": "nothing that contains ",
    "matches": "a match for ",
    "min": "at least ",
    "max": "at most ",
    "length": "something of length ",
}


def _as_json(value: Any) -> str:
    return repr(value) if value is ABSENT else json.dumps(value, ensure_ascii=False, default=str)


def show(value: Any, focus: int = 0) -> str:
    """One line of JSON. A long value is cut to the part around `focus`."""
    text = _as_json(value)
    if len(text) <= _SHOWN_MAX:
        return text
    start = max(0, min(focus - _SHOWN_MAX // 4, len(text) - _SHOWN_MAX))
    before, after = "…" * (start > 0), "…" * (start + _SHOWN_MAX < len(text))
    return f"{before}{text[start : start + _SHOWN_MAX]}{after} ({len(text):,} characters)"


def first_difference(left: Any, right: Any) -> int:
    pairs = enumerate(zip(_as_json(left), _as_json(right), strict=False))
    return next((at for at, (ours, theirs) in pairs if ours != theirs), 0)


def _focus(mismatch: Mismatch) -> int:
    if mismatch.matcher in ("", "equals"):
        return first_difference(mismatch.expected, mismatch.actual)
    whole, needle = _as_json(mismatch.actual), _as_json(str(mismatch.expected))[1:-1]
    # The longest beginning of the needle that does occur is where the reader wants to look.
    places = (whole.find(needle[:size]) for size in range(min(len(needle), 200), 3, -1))
    return next((at for at in places if at >= 0), 0)


def check(name: str, expected: Any, actual: Any, at: Location) -> None:
    """`at` is where the `expect` mapping that holds `name` stands in the file."""
    # As a subset, an empty mapping would match any.
    expected = {"equals": {}} if expected == {} else expected
    if mismatch := find_mismatch(expected, actual, (name,)):
        focus = _focus(mismatch)
        hint = "\n`run --html FILE` shows the whole prompt, by section." * (name == "prompt")
        raise CheckFailed(
            f"{'.'.join(map(str, mismatch.at))} is not as expected\n"
            f"expected: {_WORDING.get(mismatch.matcher, '')}{show(mismatch.expected, focus)}\n"
            f"actual:   {show(mismatch.actual, focus)}{hint}",
            (*at, *mismatch.at),
        )
    for spot in blind_spots(expected, actual, (name,)):
        doubt = f"{'.'.join(map(str, spot.at))} cannot fail: {spot.reason}"
        if spot.is_certain:
            raise CheckFailed(f"{doubt}\nactual:   {show(actual)}", (*at, *spot.at))
        warn(doubt, (*at, *spot.at))
