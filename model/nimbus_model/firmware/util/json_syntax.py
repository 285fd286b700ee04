"""Holds Python's JSON decoder to the grammar that the firmware accepts."""

import json
import re
from typing import Any, NoReturn

_NUMBER_MAX = 63
_LONG_NUMBER = re.compile(r"[-+.0-9eE]{64}")
_ODD_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


def _refuse(spelling: str) -> NoReturn:
    raise ValueError(spelling)


def _short_number(spelling: str) -> float:
    return float(spelling) if len(spelling) <= _NUMBER_MAX else _refuse(spelling)


def _as_c_string(value: Any) -> Any:
    """cJSON's strings end at the first NUL."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value.partition("\0")[0])
    return [_as_c_string(item) for item in value] if isinstance(value, list) else value


def _as_c_object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    return {_as_c_string(name): _as_c_string(value) for name, value in members}


_PLAIN = json.JSONDecoder(strict=False, parse_constant=_refuse)
_CAREFUL = json.JSONDecoder(
    strict=False,
    parse_constant=_refuse,
    parse_float=_short_number,
    parse_int=_short_number,
    object_pairs_hook=_as_c_object,
)


def _is_too_deep(text: str, max_depth: int) -> bool:
    if not text.startswith(("[", "{")) or text.count("[") + text.count("{") <= max_depth:
        return False
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if not 0 < depth <= max_depth:
            break
    return depth > max_depth


def decode_first_value(text: str, max_depth: int) -> tuple[Any, str]:
    """The first value and what follows it. Raises ValueError."""
    text = text.lstrip(" \t\r\n")
    if _is_too_deep(text, max_depth):
        raise ValueError("nested too deeply")
    if _ODD_ESCAPE.search(text) or _LONG_NUMBER.search(text):
        value, end = _CAREFUL.raw_decode(text)
        value = _as_c_string(value)
    else:
        value, end = _PLAIN.raw_decode(text)
    if "\0" in text[:end]:
        raise ValueError("NUL byte")
    return value, text[end:]
