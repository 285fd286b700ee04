"""Reading and writing JSON. Asking a value for the wrong type is never an error."""

import json
import sys
from typing import Any

from nimbus_model.firmware.util.json_syntax import decode_first_value
from nimbus_model.firmware.util.text import repair_utf8, trim

Json = Any
Object = dict[str, Any]

# What `parse` returns for malformed text, since None is JSON's null.
MALFORMED = object()

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))


def parse(data: bytes, max_depth: int = 24, ignore_trailing: bool = False) -> Json:
    try:
        value, rest = decode_first_value(repair_utf8(data), max_depth)
    except ValueError:
        return MALFORMED
    return value if ignore_trailing or not trim(rest) else MALFORMED


def get(value: Json, *names: str) -> Json:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def text(value: Json, *names: str) -> str:
    # As `get`, whose call would double the cost of the model's most used function.
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def items(value: Json, *names: str) -> list[Json]:
    value = get(value, *names)
    return value if isinstance(value, list) else []


def number(value: Json, *names: str) -> float | None:
    value = get(value, *names)
    if type(value) not in (int, float):
        return None
    return max(-sys.float_info.max, min(float(value), sys.float_info.max))


def integer(value: Json, *names: str) -> int | None:
    real = number(value, *names)
    return int(real) if real is not None and abs(real) < 2**53 and real.is_integer() else None


def boolean(value: Json, *names: str) -> bool | None:
    value = get(value, *names)
    return value if isinstance(value, bool) else None


def printed(real: float) -> int | float:
    """The number as the firmware writes it: 15 digits, and no ".0"."""
    real = float(f"{real:.15g}")
    return int(real) if real.is_integer() and abs(real) < 1e15 else real


def copy(value: Json) -> Json:
    """A parsed value with its numbers as the firmware would write them back."""
    if isinstance(value, dict):
        return {name: copy(member) for name, member in value.items()}
    if isinstance(value, list):
        return [copy(item) for item in value]
    whole, real = integer(value), number(value)
    return whole if whole is not None else printed(real) if real is not None else value


def dump(value: Json) -> bytes:
    return _ENCODER.encode(value).encode()
