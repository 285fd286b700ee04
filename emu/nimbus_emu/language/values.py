"""The scalar types of the scenario language, and the base of its mappings."""

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError, core_schema

from nimbus_emu.errors import Location
from nimbus_emu.language.yaml_hints import NULL
from nimbus_emu.language.yaml_source import as_text

SECOND = 1_000_000

_UNITS_US = {
    name: size
    for size, names in {
        0.001: "ns",
        1: "us",
        1000: "ms",
        SECOND: "s sec second seconds",
        60 * SECOND: "m min minute minutes",
        3600 * SECOND: "h hour hours",
        86_400 * SECOND: "d day days",
    }.items()
    for name in names.split()
}
_DURATION_MAX = 36_500 * _UNITS_US["d"]
DATES = range(*(int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (1971, 3000)))
_BYTES = {"": 1, "b": 1, "kb": 1000, "kib": 1024, "mb": 1000**2, "mib": 1024**2}
_AMOUNT = re.compile(r"\s*([0-9]{1,15}(?:\.[0-9]{1,15})?)\s*([a-z]*)\s*")
_ANY_SCALAR = ["string", "number", "boolean"]


def problem(message: str, *below: str | int) -> PydanticCustomError:
    """A validation error that points `below` the value being validated."""
    return PydanticCustomError("scenario", "{message}", {"message": message, "below": below})


def refuse_unknown_keys(given: Iterable[str], valid: Iterable[str], at: Location = ()) -> None:
    known = list(valid)
    for key in given:
        if key not in known:
            nearest = difflib.get_close_matches(str(key), known, n=1, cutoff=0)[0]
            hint = f"did you mean `{nearest}`? Valid here: {', '.join(known)}"
            raise problem(f"unknown key `{key}`; {hint}", *at, key)


@cache
def _keys_of(kind: type[BaseModel]) -> list[str]:
    return [field.alias or name for name, field in kind.model_fields.items()]


class Node(BaseModel):
    # A mapping in a scenario. It refuses unknown keys, and its attributes' docstrings are hints.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        keys = cls.valid_keys()
        if not isinstance(data, dict):
            raise problem(f"expected a mapping with keys such as {', '.join(keys[:4])}")
        refuse_unknown_keys(data, keys)
        return cls.read_keys(data)

    @classmethod
    def valid_keys(cls) -> list[str]:
        return _keys_of(cls)

    @classmethod
    def read_keys(cls, data: dict[str, Any]) -> dict[str, Any]:
        return data

    def has(self, name: str) -> bool:
        """Whether the key was written, even as null."""
        return name in self.model_fields_set


def parse_text(value: Any) -> str:
    text = as_text(value)
    if not isinstance(text, str):
        shape = "a mapping" if isinstance(text, dict) else "a list"
        advice = f"expected text, not {shape}; put it in quotes if it is text"
        raise problem(NULL if text is None else advice)
    return text


def parse_duration(value: Any) -> int:
    text = str(value).lower()
    parts = _AMOUNT.findall(text)
    if text == "0":
        return 0
    if not parts or _AMOUNT.sub("", text) or any(unit not in _UNITS_US for _, unit in parts):
        raise problem(f"`{value}` is not a duration; write one like 500ms, 12s, 10m, 2h or 31d")
    duration = round(sum(float(amount) * _UNITS_US[unit] for amount, unit in parts))
    if duration > _DURATION_MAX:
        raise problem(f"`{value}` is longer than the limit of 100 years")
    return duration


def parse_size(value: Any) -> int:
    match = _AMOUNT.fullmatch(str(value).lower().replace("_", ""))
    if not match or match[2] not in _BYTES or ("." in match[1] and _BYTES[match[2]] == 1):
        raise problem(f"`{value}` is not a size; write one like 52000, 52 KB or 8 KiB")
    return round(float(match[1]) * _BYTES[match[2]])


class ClockChange(NamedTuple):
    seconds: int
    is_relative: bool


def parse_date(value: Any) -> int:
    try:
        date = datetime.fromisoformat(str(value))
    except ValueError:
        raise problem(f"`{value}` is not a date; write one like 2026-03-02T09:00:00Z") from None
    if not 1971 <= date.year <= 2999:
        raise problem(f"`{value}` is outside the years 1971 to 2999")
    return int((date if date.tzinfo else date.replace(tzinfo=UTC)).timestamp())


def _parse_clock_change(value: Any) -> ClockChange:
    sign = {"+": 1, "-": -1}.get(str(value)[:1])
    if sign:
        return ClockChange(sign * (parse_duration(str(value)[1:]) // SECOND), is_relative=True)
    if _AMOUNT.fullmatch(str(value)):
        raise problem(f"write +{value} to jump forward, or a date like 2026-03-02T09:00:00Z")
    return ClockChange(parse_date(value), is_relative=False)


def _parse_start(value: Any) -> int | None:
    return None if value in ("unset", None, False) else parse_date(value)


Text = Annotated[str, BeforeValidator(parse_text), WithJsonSchema({"type": _ANY_SCALAR})]
# In microseconds.
Duration = Annotated[int, BeforeValidator(parse_duration), WithJsonSchema({"type": "string"})]
Size = Annotated[int, BeforeValidator(parse_size), WithJsonSchema({"type": ["integer", "string"]})]
Clock = Annotated[
    ClockChange, PlainValidator(_parse_clock_change), WithJsonSchema({"type": "string"})
]
Start = Annotated[int | None, PlainValidator(_parse_start), WithJsonSchema({"type": "string"})]


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


@dataclass(frozen=True)
class OneOf:
    """For `Annotated`: a name from a list that is known only when a scenario is read."""

    names: Callable[[], Iterable[str]]

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return core_schema.no_info_plain_validator_function(self._check)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return {"type": "string", "enum": [*self.names()]}

    def allowed(self) -> list[str]:
        return [*self.names()]

    def _check(self, value: Any) -> str:
        if value not in (names := self.allowed()):
            raise problem(f"`{value}` should be one of {', '.join(names)}")
        return str(value)
