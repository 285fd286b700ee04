"""Compares what happened with what a scenario expects."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from nimbus_emu.console.patterns import UserPattern
from nimbus_emu.errors import Location
from nimbus_emu.language.expectations import is_matcher
from nimbus_emu.language.yaml_source import as_text


class _Absent:
    def __repr__(self) -> str:
        return "(no such key)"


ABSENT = _Absent()


class Mismatch(NamedTuple):
    at: Location
    # "" for plain equality.
    matcher: str
    expected: Any
    actual: Any


def is_equal(left: Any, right: Any) -> bool:
    """As JSON sees it: true is not 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(is_equal(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(is_equal, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _holds(actual: Any, needle: Any) -> bool:
    """A scalar is looked for at any depth, also as text; anything else must match an item."""
    if isinstance(actual, str):
        return isinstance(as_text(needle), str) and as_text(needle) in actual
    if isinstance(actual, dict | list) and isinstance(as_text(needle), str):
        parts = [*actual, *actual.values()] if isinstance(actual, dict) else actual
        return any(_holds(part, needle) for part in parts)
    items = actual if isinstance(actual, list) else [actual]
    return any(find_mismatch(needle, item) is None for item in items)


def _matches(pattern: Any, actual: Any) -> bool:
    if isinstance(actual, dict | list):
        actual = json.dumps(actual, ensure_ascii=False)
    return isinstance(actual, str) and UserPattern(as_text(pattern)).search(actual) is not None


_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "equals": is_equal,
    "contains": lambda needle, actual: _holds(actual, needle),
    "not_contains": lambda needle, actual: actual is not ABSENT and not _holds(actual, needle),
    "matches": _matches,
    "min": lambda lowest, actual: _is_number(actual) and actual >= lowest,
    "max": lambda highest, actual: _is_number(actual) and actual <= highest,
}


def _apply_matcher(name: str, argument: Any, actual: Any, at: Location) -> Mismatch | None:
    if name == "length":
        size = len(actual) if isinstance(actual, str | list | dict) else actual
        if size is actual:
            return Mismatch(at, name, argument, actual)
        return find_mismatch(argument, size, at)
    several = name.endswith("contains") and isinstance(argument, list)
    for index, one in enumerate(argument if several else [argument]):
        if not _TESTS[name](one, actual):
            return Mismatch((*at, index) if several else at, name, one, actual)
    return None


def find_mismatch(expected: Any, actual: Any, at: Location = ()) -> Mismatch | None:
    """A mapping is a subset, a list must match item by item, and anything else must be equal."""
    if is_matcher(expected):
        found = (_apply_matcher(name, expected[name], actual, (*at, name)) for name in expected)
    elif isinstance(expected, dict) and isinstance(actual, dict):
        found = (
            find_mismatch(expected[key], actual.get(key, ABSENT), (*at, key)) for key in expected
        )
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        found = (
            find_mismatch(item, actual[index], (*at, index)) for index, item in enumerate(expected)
        )
    else:
        return None if is_equal(expected, actual) else Mismatch(at, "", expected, actual)
    return next((mismatch for mismatch in found if mismatch), None)
