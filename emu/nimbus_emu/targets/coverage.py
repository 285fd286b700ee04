"""`--coverage`: line and branch coverage of the C++, summed over every boot of a command."""

import importlib.util
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nimbus_emu.errors import BadInput, TargetUnavailable
from nimbus_emu.files import write_text
from nimbus_emu.targets import workshop
from nimbus_emu.targets.native_build import build_native, mirror_folder, notes_of
from nimbus_emu.targets.options import Choice


def counts_folder(report: Path) -> Path:
    return report.absolute() / ".counts"


def _write_report(choice: Choice, folder: Path) -> str:
    firmware, counts = choice.project.sources, counts_folder(folder)
    shutil.copytree(
        notes_of(build_native(firmware, flavour=choice.flavour)), counts, dirs_exist_ok=True
    )
    lcov, summary = counts / "lcov.info", counts / "summary.json"
    command: list[str | Path] = [
        sys.executable, "-m", "gcovr", counts, f"-j{os.cpu_count() or 1}",
        "--root", mirror_folder(), "--filter", f"{re.escape(str(mirror_folder()))}/core/",
        "--html-details", folder / "index.html", "--html-title", "Coverage of the firmware",
        "--lcov", lcov, "--json-summary", summary, "--merge-lines",
    ]  # fmt: skip
    # gcovr reads the sources where they were compiled.
    with workshop.workspace("native"):
        workshop.mirror(workshop.read_sources(firmware), mirror_folder())
        succeeded, output = workshop.run_tool(command)
    if not succeeded:
        raise TargetUnavailable(f"gcovr failed:\n{output[-1500:]}")
    write_text(
        folder / "lcov.info", lcov.read_text().replace(f"SF:{mirror_folder()}", f"SF:{firmware}")
    )
    totals = json.loads(summary.read_text())
    return (
        f"{totals['line_percent']}% of the lines and {totals['branch_percent']}% of the branches "
        f"ran: {folder / 'index.html'}"
    )


@contextmanager
def measuring(choice: Choice, say: Callable[[str], object]) -> Iterator[None]:
    """Writes the report at the end, also of a run that has failed."""
    assert choice.coverage
    if not importlib.util.find_spec("gcovr"):
        raise TargetUnavailable("--coverage needs gcovr, which the `coverage` extra installs")
    counts = counts_folder(choice.coverage)
    shutil.rmtree(counts, ignore_errors=True)
    try:
        counts.mkdir(parents=True)
    except OSError as error:
        raise BadInput(f"cannot write coverage to {choice.coverage}: {error.strerror}") from error
    try:
        yield
    finally:
        if any(counts.iterdir()):
            say(_write_report(choice, choice.coverage))
        shutil.rmtree(counts)
