"""What `init` says: what it wrote, and what to do next."""

import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from nimbus_emu.starter.contents import FIRMWARE, SCENARIOS, SOURCE_SETTING, SUITE, WORKFLOW
from nimbus_emu.starter.folder import Outcome


def _for_shell(folder: Path) -> str:
    path = str(folder.absolute() if str(folder).startswith("-") else folder)
    return subprocess.list2cmdline([path]) if sys.platform == "win32" else shlex.quote(path)


def advice(folder: Path, outcome: Outcome, has_firmware: bool, source: str | None) -> Iterator[str]:
    yield from (f"wrote  {folder / name}" for name in outcome.written)
    yield from (f"kept   {folder / name} (already there)" for name in outcome.kept)
    yield "\nNext:"
    if folder.resolve() != Path.cwd():
        yield f"  cd {_for_shell(folder)}"
    if has_firmware or (folder / FIRMWARE).is_dir():
        yield f"  nimbus-emu run {SCENARIOS} --firmware {FIRMWARE}  # yours, on your firmware"
        if SUITE not in (*outcome.written, *outcome.kept):
            yield f"  nimbus-emu run --firmware {FIRMWARE}            # the shipped suite, on it"
    else:
        yield f"  nimbus-emu run {SCENARIOS}"
    if WORKFLOW in outcome.written and not source:
        yield f"\nBefore you push, set {SOURCE_SETTING} in {WORKFLOW}:"
        yield "this copy of nimbus-emu came from no address that the workflow can use."
    if WORKFLOW in outcome.kept and FIRMWARE in outcome.written:
        yield f"\n{WORKFLOW} is unchanged. For one that tests your firmware,"
        yield "move it away and run this command again."
