"""Merges what has changed in the shipped firmware into a user's copy."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from nimbus_emu.errors import BadInput
from nimbus_emu.starter.base import BASE_FILE, packed
from nimbus_emu.targets.port_revision import REVISION_FILE, revision_of
from nimbus_emu.targets.workshop import read_sources
from nimbus_model.sources import FIRMWARE_DIR

_SIDES = ("yours", "base", "shipped")
_CONFLICTS_MAX = 127
_MARK = re.compile(rb"^<<<<<<< yours", re.MULTILINE)


class Change(NamedTuple):
    name: str
    verdict: str
    # None removes the file.
    content: bytes | None

    @property
    def is_conflict(self) -> bool:
        return self.verdict.startswith("CONFLICT")


def _merged(name: str, *sides: bytes) -> Change:
    if not shutil.which("git"):
        raise BadInput(f"both you and the release have changed {name}, and merging it needs git")
    with tempfile.TemporaryDirectory(prefix="nimbus-emu-") as scratch:
        for side, content in zip(_SIDES, sides, strict=True):
            Path(scratch, side).write_bytes(content)
        git = subprocess.run(["git", "merge-file", "-p", *_SIDES], cwd=scratch, capture_output=True)
    if not 0 <= git.returncode <= _CONFLICTS_MAX:
        return Change(name, "CONFLICT: it cannot be merged, so yours is kept", sides[0])
    return Change(
        name, "CONFLICT: see its <<<<<<< marks" if git.returncode else "merged", git.stdout
    )


def _change(name: str, yours: bytes | None, base: bytes | None, new: bytes | None) -> Change | None:
    if new in (base, yours):
        return None
    if yours == base:
        return Change(name, "added" if base is None else "updated" if new else "removed", new)
    if yours is None:
        return Change(name, "CONFLICT: the release has changed it, and you have removed it", None)
    if new is None:
        return Change(name, "CONFLICT: the release has removed it, and yours is kept", yours)
    return _merged(name, yours, base or b"", new)


def _moves(
    base: Mapping[str, bytes], shipped: Mapping[str, bytes], yours: Mapping[str, bytes]
) -> dict[str, str]:
    """The old place of each file that the release has put into another folder."""
    gone = {Path(name).name: name for name in sorted(base.keys() & yours.keys() - shipped.keys())}
    added = sorted(shipped.keys() - base.keys() - yours.keys())
    return {name: gone.pop(Path(name).name) for name in added if Path(name).name in gone}


def plan(firmware: Path, base: Mapping[str, bytes]) -> list[Change]:
    yours, shipped = read_sources(firmware), read_sources(FIRMWARE_DIR)
    if revision_of(firmware) > revision_of(FIRMWARE_DIR):
        raise BadInput(f"{firmware} is newer than this nimbus-emu; upgrade that instead")
    if int(base.get(REVISION_FILE, b"1")) != revision_of(firmware):
        raise BadInput(f"{firmware} was not copied from that base: their {REVISION_FILE} differs")
    if marked := [name for name, content in yours.items() if _MARK.search(content)]:
        raise BadInput(f"{firmware / marked[0]}: settle its conflict first")
    moves = _moves(base, shipped, yours)
    changes = [Change(old, f"moved to {new}", None) for new, old in moves.items()]
    for name in sorted({*yours, *shipped} - {*moves.values()}):
        origin = moves.get(name, name)
        sides = [yours.get(origin), base.get(origin), shipped.get(name)]
        # A checkout on Windows has changed every line end, and no line.
        has_crlf = b"\r\n" in (sides[0] or b"")
        sides = [side and side.replace(b"\r\n", b"\n") for side in sides]
        change = _change(name, *sides)
        if change := change or (Change(name, "added", sides[0]) if name in moves else None):
            if has_crlf and change.content:
                change = change._replace(content=change.content.replace(b"\n", b"\r\n"))
            changes.append(change)
    return changes


def apply(firmware: Path, changes: list[Change]) -> Path:
    """Returns the folder that holds the files as they were."""
    folders = (firmware / f".before-upgrade-{number}" for number in count(1))
    backup = next(folder for folder in folders if not folder.exists())
    try:
        for name in (*(change.name for change in changes), BASE_FILE):
            if (firmware / name).exists():
                (backup / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(firmware / name, backup / name)
        for name, _, content in changes:
            (firmware / name).parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                (firmware / name).unlink(missing_ok=True)
            else:
                (firmware / name).write_bytes(content)
        (firmware / BASE_FILE).write_bytes(packed(read_sources(FIRMWARE_DIR)))
    except OSError as error:
        cause = f"cannot write {error.filename}: {error.strerror}"
        raise BadInput(f"{cause}. Any file that was changed is in {backup} as it was") from error
    return backup
