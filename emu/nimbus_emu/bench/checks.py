"""Turns a mismatch into a failure that says what was expected and what happened."""

import json
import re
from typing import Any

from nimbus_emu.bench.warnings import warn
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.blind_spots import blind_spots
from nimbus_emu.language.matching import ABSENT, Mismatch, find_mismatch

WHOLE_PROMPT_HINT = "`run --html FILE` shows the whole prompt, by section."
_SHOWN_MAX = 600
_NEEDLE_MAX, _LIKE_MIN, _LIKE_ENOUGH = 200, 8, 20
_HEADING, _HEADINGS_MAX = re.compile(r"(?m)^(?:## |\[(?=[A-Z ]+\]$))([^\]\n]{1,40})"), 20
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


def _place_of(needle: str, whole: str) -> int | None:
    """Of the longest start or end of the needle that occurs. None when too little of it does."""
    whole, needle = whole.lower(), needle[:_NEEDLE_MAX].lower()
    least = min(max(_LIKE_MIN, len(needle) // 2), _LIKE_ENOUGH, len(needle))
    for size in range(len(needle), least - 1, -1):
        for part in (needle[:size], needle[-size:]):
            if (at := whole.find(part)) >= 0:
                return at
    return None


def _focus(mismatch: Mismatch) -> int:
    if mismatch.matcher in ("", "equals"):
        return first_difference(mismatch.expected, mismatch.actual)
    return _place_of(_as_json(str(mismatch.expected))[1:-1], _as_json(mismatch.actual)) or 0


def _prompt_summary(prompt: str, needle: str) -> str:
    if (at := _place_of(needle, prompt)) is None:
        nearest = "no line is like it"
    else:
        start = prompt.rfind("\n", 0, at + 1) + 1
        line = prompt[start:].partition("\n")[0]
        nearest = f"the nearest line is {show(line, at - start)}"
    headings = ", ".join(_HEADING.findall(prompt)[:_HEADINGS_MAX]) or "none"
    return f"{len(prompt):,} characters, and {nearest}\nsections: {headings}"


def _actual(name: str, mismatch: Mismatch, focus: int) -> str:
    text = mismatch.actual
    if name != "prompt" or not isinstance(text, str) or len(text) <= _SHOWN_MAX:
        return show(text, focus)
    is_search = mismatch.matcher in ("contains", "not_contains", "matches")
    shown = _prompt_summary(text, str(mismatch.expected)) if is_search else show(text, focus)
    return f"{shown}\n{WHOLE_PROMPT_HINT}"


def check(name: str, expected: Any, actual: Any, at: Location) -> None:
    """`at` is where the `expect` mapping that holds `name` stands in the file."""
    # As a subset, an empty mapping would match any.
    expected = {"equals": {}} if expected == {} else expected
    if mismatch := find_mismatch(expected, actual, (name,)):
        focus = _focus(mismatch)
        raise CheckFailed(
            f"{'.'.join(map(str, mismatch.at))} is not as expected\n"
            f"expected: {_WORDING.get(mismatch.matcher, '')}{show(mismatch.expected, focus)}\n"
            f"actual:   {_actual(name, mismatch, focus)}",
            (*at, *mismatch.at),
        )
    for spot in blind_spots(expected, actual, (name,)):
        doubt = f"{'.'.join(map(str, spot.at))} cannot fail: {spot.reason}"
        if spot.is_certain:
            raise CheckFailed(f"{doubt}\nactual:   {show(actual)}", (*at, *spot.at))
        warn(doubt, (*at, *spot.at))
