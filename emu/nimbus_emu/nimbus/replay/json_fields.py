"""Takes fields from Telegram's JSON, where any of them may be missing or of another type."""

import re
from typing import Any

Fields = dict[str, Any]

_WHOLE = re.compile(r"-?[0-9]{1,19}(\.0)?")
_HALF_PAIR = re.compile("[\ud800-\udfff]")


def as_fields(value: Any) -> Fields:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_integer(value: Any) -> int | None:
    is_whole = isinstance(value, int | float | str) and _WHOLE.fullmatch(str(value))
    return int(str(value).removesuffix(".0")) if is_whole else None


def as_string(value: Any) -> str:
    if not isinstance(value, str):
        return ""
    # Unpaired surrogates cannot be written to a file.
    return value if value.isascii() else _HALF_PAIR.sub("\ufffd", value)


def full_name(person: Fields) -> str:
    return f"{as_string(person.get('first_name'))} {as_string(person.get('last_name'))}".strip()


def handle_of(person: Fields) -> str | None:
    username = as_string(person.get("username")).removeprefix("@")
    return f"@{username}" if username else None
