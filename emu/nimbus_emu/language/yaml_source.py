"""YAML that remembers its line numbers and keeps text as it was typed.

Only `true`, `false`, `null` and plain decimal numbers are anything but text, so `no`, `12:30`
and `007` stay what they look like.
"""

import re
import sys
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn, Self

import yaml

from nimbus_emu.errors import BadInput, Location
from nimbus_emu.files import read_text
from nimbus_emu.language.yaml_hints import HASH, lookalikes, syntax_problem

FILE_BYTES_MAX = 32_000_000
DEPTH_MAX = 40
# How much aliases and !repeat may add, counting one for each value and each character.
EXPANSION_MAX = 4_000_000
_KEPT_CHARACTERS_MAX = 100_000
_WARNINGS_MAX = 10

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)\.[0-9]+")
_TOUCHING_HASH = re.compile(r"[ \t]+#[^\s#]")
_COLON = re.compile(r"\s*:")


class Decimal(float):
    """A float that prints as it was typed: `1.10`, not `1.1`."""

    spelling: str

    def __new__(cls, spelling: str) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = str(spelling)
        return number

    def __str__(self) -> str:
        return self.spelling


class _Mapping(dict[str, Any]):
    # A long scenario has hundreds of thousands of these, so each is kept small.
    __slots__ = ("starts",)
    # The line of each key, in order. Merged keys come last, and have none.
    starts: tuple[int, ...]

    @property
    def lines(self) -> dict[str, int]:
        return dict(zip(self, self.starts, strict=False))


class _Sequence(list[Any]):
    __slots__ = ("lines",)
    lines: dict[int, int]


def as_text(value: Any) -> Any:
    """A number or boolean as it was typed. Anything else is returned unchanged."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _plain_value(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    return Decimal(text) if _DECIMAL.fullmatch(text) else text


def _line_of(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self._text = text.lstrip("\ufeff")
        self._hash_lines: set[int] = set()
        self.data  # noqa: B018

    @property
    def warnings(self) -> list[str]:
        """About comments like `#5` after unquoted text, which may be meant as more of it."""
        lines = sorted(self._hash_lines)[:_WARNINGS_MAX]
        return [f"{self.name}:{line}: {HASH}\n{self.quote(line)}" for line in lines]

    @cached_property
    def data(self) -> Any:
        # Each with its weight, and how many levels it has below it.
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._weight = self._expansion = self._deepest = 0
        try:
            return self._document(yaml.parse(self._text, _Loader))
        except yaml.MarkedYAMLError as error:
            self._refuse_syntax(error)
        except yaml.reader.ReaderError as error:
            line = self._text.encode().count(b"\n", 0, error.position) + 1
            self.refuse(line, "a control character; write it as an escape in double quotes")

    def release(self) -> None:
        """Frees a long file's `data`. It is parsed again if a failure or a report needs it."""
        if len(self._text) > _KEPT_CHARACTERS_MAX:
            del self.data

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(str(path), read_text(path, FILE_BYTES_MAX))

    def line_of(self, location: Location) -> int:
        """The line of the deepest part of `location` that was written down."""
        node, line = self.data, 1
        for part in location:
            if part in getattr(node, "lines", ()):
                line, node = node.lines[part], node[part]
        return line

    def quote(self, line: int) -> str:
        return f"{line:>5} | {self._typed(line)}"

    def refuse(self, line: int, problem: str) -> NoReturn:
        note = lookalikes(self._text, self._typed(line))
        raise BadInput(f"{self.name}:{line}: {problem}\n{self.quote(line)}{note}")

    def _typed(self, line: int) -> str:
        return self._text.split("\n", line)[:line][-1].rstrip()[:200]

    def _refuse_syntax(self, error: yaml.MarkedYAMLError) -> NoReturn:
        last = self._text.count("\n") + 1
        line = min(error.problem_mark.line + 1 if error.problem_mark else 1, last)
        self.refuse(line, syntax_problem(error, line, self._typed(line)))

    def _is_followed_by(self, pattern: re.Pattern[str], event: yaml.Event) -> bool:
        return bool(event.end_mark and pattern.match(self._text, event.end_mark.index))

    def _document(self, events: Iterator[yaml.Event]) -> Any:
        next(events)
        if isinstance(next(events), yaml.StreamEndEvent):
            return None
        data = self._node(next(events), events, 1)
        next(events)
        if isinstance(extra := next(events), yaml.DocumentStartEvent):
            self.refuse(_line_of(extra), "a second document; keep one scenario in each file")
        return data

    def _node(self, event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Any:
        line, weight_before = _line_of(event), self._weight
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                self.refuse(
                    line, f"no anchor &{event.anchor}; put text that starts with * in quotes"
                )
            value, weight, levels = self._anchors[event.anchor]
            self._reach(depth + levels, line)
            self._expand(weight, line)
            return value
        assert isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent)
        deepest_before, self._deepest = self._deepest, 0
        self._reach(depth, line)
        self._weight += 1
        if isinstance(event, yaml.ScalarEvent):
            self._weight += len(event.value)
            value = event.value if event.style or event.tag else self._unquoted(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(events, depth)
        else:
            value = self._mapping(events, depth)
        if event.tag == "!repeat":
            value = self._repeat(value, line)
        elif event.tag not in (None, "tag:yaml.org,2002:str"):
            self.refuse(line, f"unknown tag {event.tag}; put text that starts with ! in quotes")
        if event.anchor:
            self._anchors[event.anchor] = value, self._weight - weight_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _reach(self, depth: int, line: int) -> None:
        if depth > DEPTH_MAX:
            self.refuse(line, f"nested deeper than the limit of {DEPTH_MAX}")
        self._deepest = max(self._deepest, depth)

    def _unquoted(self, event: yaml.ScalarEvent) -> Any:
        if self._is_followed_by(_TOUCHING_HASH, event):
            self._hash_lines.add(_line_of(event))
        return _plain_value(event.value)

    def _sequence(self, events: Iterator[yaml.Event], depth: int) -> _Sequence:
        sequence = _Sequence()
        sequence.lines = {}
        while not isinstance(event := next(events), yaml.SequenceEndEvent):
            sequence.lines[len(sequence)] = _line_of(event)
            sequence.append(self._node(event, events, depth + 1))
        return sequence

    def _mapping(self, events: Iterator[yaml.Event], depth: int) -> _Mapping:
        mapping = _Mapping()
        lines: dict[str, int] = {}
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            line = _line_of(event)
            if not isinstance(event, yaml.ScalarEvent):
                self.refuse(line, "a key must be text; put text that starts with { or [ in quotes")
            key = sys.intern(event.value)
            if key in lines:
                self.refuse(line, f"`{key}` is repeated; it is also on line {lines[key]}")
            lines[key] = line
            self._weight += len(key)
            mapping[key] = self._node(next(events), events, depth + 1)
            if mapping[key] is None and not self._is_followed_by(_COLON, event):
                advice = "inside {…}, text with a comma needs quotes, and a key's `:` a space"
                self.refuse(line, f"`{key[:80]}` has no value; {advice}")
        if isinstance(mapping.get("<<"), dict):
            del lines["<<"]
            for key, value in mapping.pop("<<").items():
                mapping.setdefault(key, value)
        mapping.starts = tuple(lines.values())
        return mapping

    def _repeat(self, value: Any, line: int) -> str:
        match value:
            case [first, int(count), *rest]:
                text, *tail = parts = [as_text(part) for part in (first, *rest)]
                if all(isinstance(part, str) for part in parts):
                    count = max(count, 0) if text else 0
                    self._expand(len(text) * count, line)
                    return "".join([text * count, *tail])
        self.refuse(line, "write !repeat [text, count] or !repeat [text, count, ending]")

    def _expand(self, weight: int, line: int) -> None:
        self._weight += weight
        self._expansion += weight
        if self._expansion > EXPANSION_MAX:
            self.refuse(line, f"aliases and !repeat expand past the limit of {EXPANSION_MAX:,}")
