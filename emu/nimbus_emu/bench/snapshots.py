"""Compares what a turn sent or parsed with a stored file, or rewrites that file."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nimbus_emu.bench.differences import difference
from nimbus_emu.errors import BadInput, CheckFailed, Location
from nimbus_emu.files import read_text, write_text
from nimbus_emu.language.matching import is_equal

_FILE_BYTES_MAX = 8_000_000
_PACKAGE = Path(__file__).resolve().parents[1]
_ADVICE = "If that is intended, run with --update-snapshots."


def _comparable(text: str) -> str:
    """Editors and git change line ends, and the last one above all."""
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")


def _stored(path: Path, is_text: bool) -> Any:
    text = read_text(path, _FILE_BYTES_MAX)
    try:
        return _comparable(text) if is_text else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: not valid JSON: {error}") from None


@dataclass
class Snapshots:
    folder: Path = Path()
    updates: bool = False
    written: list[Path] = field(default_factory=list)
    _seen: set[Path] = field(default_factory=set)

    def check(self, name: str, actual: Any, at: Location) -> None:
        path, is_text = self.folder / name, isinstance(actual, str)
        actual = _comparable(actual) if is_text else actual
        # A second use in one scenario is a comparison, or the last would silently win.
        may_write = self.updates and path not in self._seen
        self._seen.add(path)
        try:
            stored = _stored(path, is_text)
        except BadInput as error:
            if not may_write:
                raise CheckFailed(f"no usable snapshot: {error}\n{_ADVICE}", at) from None
        else:
            if is_equal(stored, actual):
                return
            if not may_write:
                raise CheckFailed(
                    f"{at[-1]} differs from the snapshot {name} (- stored, + now)\n"
                    f"{difference(stored, actual)}\n{_ADVICE}",
                    at,
                )
        if path.resolve().is_relative_to(_PACKAGE):
            raise CheckFailed(
                f"the snapshot {name} is part of the installed package, and an upgrade would undo "
                f"the change. Copy {self.folder} and update the copy.",
                at,
            )
        text = actual if is_text else json.dumps(actual, indent=2, ensure_ascii=False)
        write_text(path, text + "\n")
        self.written.append(path)
