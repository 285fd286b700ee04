"""Finds scenario files."""

from collections.abc import Sequence
from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.files import shortest

SUFFIXES = (".yaml", ".yml")

_PACKAGE = Path(__file__).parents[1]
# A wheel carries its own copy.
SHIPPED = (_PACKAGE.parents[1] if _PACKAGE.parent.name == "emu" else _PACKAGE) / "scenarios"


def _files_below(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    return sorted(
        path
        for path in found
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(folder).parts)
    )


def find_scenarios(paths: Sequence[Path]) -> list[Path]:
    """The files at and below `paths`; with none, the shipped suite."""
    files: list[Path] = []
    for path in paths or [shortest(SHIPPED)]:
        if not path.exists():
            shipped = SHIPPED.parent / path
            is_shipped = path.parts[:1] == (SHIPPED.name,) and shipped.exists()
            hint = f". The shipped one is {shipped}" if is_shipped else ""
            raise BadInput(f"{path}: no such file or folder{hint}")
        found = _files_below(path) if path.is_dir() else [path]
        if not found:
            raise BadInput(f"{path}: holds no .yaml or .yml file")
        files += found
    return list(dict.fromkeys(files))
