"""Checks, when a scenario is loaded, that each expectation could be evaluated, and could fail."""

import re
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, WithJsonSchema

from nimbus_emu.errors import Location
from nimbus_emu.language.typed_text import fitted
from nimbus_emu.language.values import problem, refuse_unknown_keys
from nimbus_emu.language.yaml_source import as_text

MATCHERS = ("contains", "not_contains", "matches", "min", "max", "length", "equals")
_TEXT_MATCHERS = tuple(name for name in MATCHERS if name not in ("min", "max"))
# A pattern that finds all of these finds anything.
_UNLIKE_TEXTS = ("", "a", "0 Z\n", "\ue000")
# What is looked in: one text, a list of them, or any JSON.
_Kind = Literal["text", "texts", "data"]


def is_matcher(expected: Any) -> bool:
    return (
        isinstance(expected, dict) and bool(expected) and all(key in MATCHERS for key in expected)
    )


def is_positive(expected: Any) -> bool:
    """Whether an expectation of text names something that must be there."""
    if isinstance(expected, dict):
        return bool(expected.keys() & {"contains", "matches", "equals"})
    return expected is not None and expected != []


def is_negative(expected: Any) -> bool:
    """Whether it holds as long as nothing at all has happened."""
    if not is_matcher(expected):
        return expected is None or expected in ("", [])
    length = expected.get("length", 0)
    may_be_empty = not (
        length.get("min") or length.get("equals") if isinstance(length, dict) else length
    )
    return (
        may_be_empty
        and not expected.keys() & {"contains", "matches"}
        and not expected.get("equals")
    )


def _check_pattern(matcher: dict[str, Any], at: Location) -> None:
    try:
        pattern = re.compile(as_text(matcher["matches"]))
    except (re.error, TypeError, OverflowError, RecursionError) as error:
        raise problem(f"not a regular expression: {error}", *at) from None
    # The first release's `explore` wrote this, to say that a tool may fail.
    is_of_explore = pattern.pattern == "^" and len(matcher) > 1
    if all(map(pattern.search, _UNLIKE_TEXTS)) and not is_of_explore:
        raise problem("this pattern matches any text, so it cannot fail; `.` asks for some", *at)


def _check_needle(name: str, needle: Any, at: Location, kind: _Kind) -> None:
    if needle in ("", None, [], {}):
        raise problem(f"`{name}` needs something to look for; quote text with #", *at)
    if not isinstance(needle, dict | list):
        return
    if kind == "data":
        _check_data(needle, at)
    elif kind == "texts" and isinstance(needle, dict) and is_matcher(needle):
        _check_matcher(needle, at, "text")
    else:
        shape = "a mapping; put text with `: ` in quotes" if isinstance(needle, dict) else "a list"
        raise problem(f"`{name}` looks for text here, and this is {shape}", *at)


def _check_matcher(matcher: dict[str, Any], at: Location, kind: _Kind = "data") -> None:
    for name, argument in matcher.items():
        if name == "matches":
            _check_pattern(matcher, (*at, name))
        elif name in ("min", "max") and (
            isinstance(argument, bool) or not isinstance(argument, int | float)
        ):
            raise problem(f"`{name}` needs a number", *at, name)
        elif name == "length":
            _check_number(argument, (*at, name))
        elif name.endswith("contains") and isinstance(argument, list) and argument:
            for index, needle in enumerate(argument):
                _check_needle(name, needle, (*at, name, index), kind)
        elif name.endswith("contains"):
            _check_needle(name, argument, (*at, name), kind)


def _check_number(expected: Any, at: Location = ()) -> Any:
    if isinstance(expected, dict) and expected:
        refuse_unknown_keys(expected, ("min", "max", "equals"), at)
        _check_matcher(expected, at)
        if [*expected] == ["min"] and expected["min"] <= 0:
            raise problem("no count is below this `min`, so it cannot fail", *at, "min")
    elif type(expected) is not int:
        raise problem("expected a whole number, or {min, max}", *at)
    return expected


def _check_data(expected: Any, at: Location = ()) -> Any:
    if is_matcher(expected):
        _check_matcher(expected, at)
    elif isinstance(expected, dict | list):
        for key, part in expected.items() if isinstance(expected, dict) else enumerate(expected):
            _check_data(part, (*at, key))
    return expected


def check_text(expected: Any, kind: _Kind = "text") -> Any:
    if isinstance(expected, list) or expected == {}:
        raise problem(f"expected text, or a mapping of {', '.join(_TEXT_MATCHERS)}")
    if not isinstance(expected, dict):
        return as_text(expected)
    refuse_unknown_keys(expected, _TEXT_MATCHERS)
    _check_matcher(expected, (), kind)
    return {**expected, "equals": as_text(expected["equals"])} if "equals" in expected else expected


def _check_texts(expected: Any) -> Any:
    expected = fitted(expected, {"items": {"type": "string"}})
    if isinstance(expected, list):
        return [check_text(item) for item in expected]
    if not isinstance(expected, dict):
        raise problem("expected a list of texts, or a matcher such as {length: 2}")
    return check_text(expected, "texts")


def snapshot_name(expected: Any) -> str | None:
    match expected:
        case {"snapshot": name}:
            return str(name)
    return None


def _or_snapshot(check: Callable[[Any], Any], expected: Any) -> Any:
    if (name := snapshot_name(expected)) is None:
        return check(expected)
    if len(expected) > 1:
        raise problem("`snapshot` compares the whole value, so it stands alone", "snapshot")
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts or path.suffix not in (".txt", ".json"):
        raise problem("name a .txt or .json file in or below this file's folder", "snapshot")
    return expected


_TEXT_SCHEMA: dict[str, Any] = {
    "type": ["string", "number", "boolean", "null", "object"],
    "properties": {name: {} for name in _TEXT_MATCHERS},
    "additionalProperties": False,
}

ExpectedText = Annotated[
    Any, AfterValidator(lambda value: check_text(value)), WithJsonSchema(_TEXT_SCHEMA)
]
ExpectedTexts = Annotated[
    Any, AfterValidator(_check_texts), WithJsonSchema({**_TEXT_SCHEMA, "type": ["array", "object"]})
]
ExpectedNumber = Annotated[
    Any,
    AfterValidator(lambda value: _check_number(value)),
    WithJsonSchema({"type": ["integer", "object"]}),
]
ExpectedData = Annotated[Any, AfterValidator(lambda value: _check_data(value))]
SnapshotOrText = Annotated[
    Any,
    AfterValidator(lambda value: _or_snapshot(check_text, value)),
    WithJsonSchema({**_TEXT_SCHEMA, "properties": {**_TEXT_SCHEMA["properties"], "snapshot": {}}}),
]
SnapshotOrData = Annotated[Any, AfterValidator(lambda value: _or_snapshot(_check_data, value))]
