"""Stored headroom figures, and how new ones exceed them."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from nimbus_emu.errors import BadInput
from nimbus_emu.files import read_text, write_text
from nimbus_emu.hunt.headroom import Headroom

VERSION = 1
_FILE_MAX = 8_000_000
_HINT = "record it with --update-baseline"


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Needs(_Strict):
    free_heap: NonNegativeInt
    free_heap_without_floors: NonNegativeInt | None = None
    turn_stack: NonNegativeInt | None = None


class _Figures(_Strict):
    resident_bytes: NonNegativeInt | None = None
    scenarios: dict[str, _Needs]


class _Stored(_Strict):
    version: Literal[1]
    targets: dict[str, _Figures]


def _read(path: Path) -> _Stored:
    try:
        return _Stored.model_validate_json(read_text(path, _FILE_MAX))
    except ValidationError as errors:
        problems = errors.errors()
    for problem in problems:
        version = problem["input"]
        if problem["loc"] == ("version",) and isinstance(version, int) and version > VERSION:
            raise BadInput(f"{path}: baseline version {version} needs a newer nimbus-emu")
    where = "".join(f"{part}: " for part in problems[0]["loc"])
    raise BadInput(f"{path}: not a headroom baseline: {where}{problems[0]['msg']}")


def _excess(what: str, now: int | None, before: int | None) -> Iterator[str]:
    if now is not None and before is not None and now > before:
        yield f"{what} is {now}, which is {now - before} more than the baseline's {before}"


class Baseline:
    """One target's part of a baseline file."""

    def __init__(self, path: Path, target: str, may_be_new: bool) -> None:
        self._path = path
        is_new = may_be_new and not path.exists()
        self._stored = _Stored(version=1, targets={}) if is_new else _read(path)
        if not may_be_new and target not in self._stored.targets:
            raise BadInput(f"{path}: has no figures for {target}; {_HINT}")
        self._figures = self._stored.targets.setdefault(target, _Figures(scenarios={}))

    def excesses(self, resident: int | None, results: Sequence[Headroom]) -> list[str]:
        found = list(_excess("resident_bytes", resident, self._figures.resident_bytes))
        for result in results:
            if result.status != "passed":
                continue
            needs = self._figures.scenarios.get(self._key(result))
            if not needs:
                found.append(f"{result.path} is not in the baseline; {_HINT}")
                continue
            for name, edge in result.edges.items():
                found += _excess(f"{result.path}: {name}", edge.least, getattr(needs, name))
        return found

    def update(self, resident: int | None, results: Sequence[Headroom]) -> None:
        """Other scenarios and other targets keep their figures."""
        self._figures.resident_bytes = resident
        for result in results:
            if result.status == "passed":
                least = {name: edge.least for name, edge in result.edges.items()}
                self._figures.scenarios[self._key(result)] = _Needs(**least)
        data = self._stored.model_dump(exclude_none=True)
        write_text(self._path, json.dumps(data, indent=2, sort_keys=True) + "\n")

    def _key(self, result: Headroom) -> str:
        """Relative to the file, so that it holds in any checkout and from any folder."""
        scenario, folder = Path(result.path).resolve(), self._path.resolve().parent
        return Path(os.path.relpath(scenario, folder)).as_posix()
