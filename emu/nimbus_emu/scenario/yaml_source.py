"""YAML that remembers its line numbers and keeps text as it was typed.

Only `true`, `false`, `null` and plain decimal numbers are anything but text, so `no`, `12:30`
and `007` stay what they look like.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn, Self

import yaml

from nimbus_emu.errors import BadInput, Location
from nimbus_emu.files import read_text

FILE_BYTES_MAX = 32_000_000
DEPTH_MAX = 40
# How much aliases and !repeat may add, counting one for each value and each character.
EXPANSION_MAX = 4_000_000

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)\.[0-9]+")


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
    lines: dict[str | int, int]


class _Sequence(list[Any]):
    lines: dict[str | int, int]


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
        self._lines = text.split("\n")
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._weight = self._expansion = 0
        try:
            self.data = self._document(yaml.parse(text, _Loader))
        except yaml.MarkedYAMLError as error:
            self._refuse_syntax(error)
        except yaml.reader.ReaderError as error:
            line = text.encode().count(b"\n", 0, error.position) + 1
            self.refuse(line, "a control character; write it as an escape in double quotes")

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
        text = self._lines[min(line, len(self._lines)) - 1].rstrip()
        return f"{line:>5} | {text[:200]}"

    def refuse(self, line: int, problem: str) -> NoReturn:
        raise BadInput(f"{self.name}:{line}: {problem}\n{self.quote(line)}")

    def _refuse_syntax(self, error: yaml.MarkedYAMLError) -> NoReturn:
        line = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(self._lines))
        problem = f"not valid YAML: {error.problem}"
        if re.match(r" *\t", self._lines[line - 1]):
            problem = "indented with a tab; YAML needs spaces"
        elif re.search("mapping values|start any token|alphabetic or numeric", problem):
            problem += "; put text that contains `: ` or starts with a symbol in quotes"
        elif error.context_mark and error.context_mark.line + 1 != line:
            problem += f" ({error.context} that starts on line {error.context_mark.line + 1})"
        self.refuse(line, problem)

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
        if depth > DEPTH_MAX:
            self.refuse(line, f"nested deeper than the limit of {DEPTH_MAX}")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                self.refuse(
                    line, f"no anchor &{event.anchor}; put text that starts with * in quotes"
                )
            value, weight = self._anchors[event.anchor]
            self._expand(weight, line)
            return value
        assert isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent)
        self._weight += 1
        if isinstance(event, yaml.ScalarEvent):
            self._weight += len(event.value)
            value = event.value if event.style or event.tag else _plain_value(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(events, depth)
        else:
            value = self._mapping(events, depth)
        if event.tag == "!repeat":
            value = self._repeat(value, line)
        elif event.tag not in (None, "tag:yaml.org,2002:str"):
            self.refuse(line, f"unknown tag {event.tag}; put text that starts with ! in quotes")
        if event.anchor:
            self._anchors[event.anchor] = value, self._weight - weight_before
        return value

    def _sequence(self, events: Iterator[yaml.Event], depth: int) -> _Sequence:
        sequence = _Sequence()
        sequence.lines = {}
        while not isinstance(event := next(events), yaml.SequenceEndEvent):
            sequence.lines[len(sequence)] = _line_of(event)
            sequence.append(self._node(event, events, depth + 1))
        return sequence

    def _mapping(self, events: Iterator[yaml.Event], depth: int) -> _Mapping:
        mapping = _Mapping()
        mapping.lines = {}
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            line = _line_of(event)
            if not isinstance(event, yaml.ScalarEvent):
                self.refuse(line, "a key must be text")
            if event.value in mapping.lines:
                first = mapping.lines[event.value]
                self.refuse(line, f"`{event.value}` is repeated; it is also on line {first}")
            mapping.lines[event.value] = line
            mapping[event.value] = self._node(next(events), events, depth + 1)
        if isinstance(mapping.get("<<"), dict):
            del mapping.lines["<<"]
            for key, value in mapping.pop("<<").items():
                mapping.setdefault(key, value)
        return mapping

    def _repeat(self, value: Any, line: int) -> str:
        match value:
            case [str(text), int(count), *tail] if all(isinstance(part, str) for part in tail):
                self._expand(len(text) * max(count, 0), line)
                return text * count + "".join(tail)
        self.refuse(line, "write !repeat [text, count] or !repeat [text, count, ending]")

    def _expand(self, weight: int, line: int) -> None:
        self._weight += weight
        self._expansion += weight
        if self._expansion > EXPANSION_MAX:
            self.refuse(line, f"aliases and !repeat expand past the limit of {EXPANSION_MAX:,}")
