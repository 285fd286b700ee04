"""`--json`, `--junit` and `--html`, for every command that runs scenarios."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nimbus_emu.cli.options import PATH, Command
from nimbus_emu.errors import BadInput
from nimbus_emu.files import check_writable, write_text
from nimbus_emu.language.discovery import SUFFIXES

if TYPE_CHECKING:
    from nimbus_emu.bench.suite import Result
    from nimbus_emu.targets.base import Backend

_HELP = {
    "json": "Write the results as JSON.",
    "junit": "Write the results as JUnit XML.",
    "html": "Write a report to read, as one HTML file.",
}


@dataclass(frozen=True)
class Reports:
    json: Path | None
    junit: Path | None
    html: Path | None
    started: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def needs_chronicle(self) -> bool:
        """What to pass as `keeps_chronicle` to the functions that run scenarios."""
        return self.html is not None


def _is_input(path: Path, given: Sequence[Path]) -> bool:
    """Also any scenario, which `--json *.yaml` takes for the report's name."""
    exports = (folder / name for folder in given for name in ("result.json", "messages.html"))
    files = filter(Path.is_file, (*given, *exports))
    return path.is_file() and (path.suffix.lower() in SUFFIXES or any(map(path.samefile, files)))


def check_report_paths(paths: Sequence[Path], given: Sequence[Path]) -> None:
    """Before the run, which may be long."""
    for path in paths:
        check_writable(path)
        if _is_input(path, given):
            raise BadInput(f"a report would replace the input {path}; give the report its own name")
    files = [path.resolve() for path in paths if path.is_file() or not path.exists()]
    if repeated := [path for path in files if files.count(path) > 1]:
        raise BadInput(f"two reports would both be written to {repeated[0]}")


def report_options(command: Command) -> Command:
    """Adds the options, and passes them on as `reports`."""

    @wraps(command)
    def with_reports(**arguments: Any) -> None:
        paths = {name: arguments.pop(f"{name}_file") for name in _HELP}
        given = arguments["paths"] if "paths" in arguments else [arguments["file"]]
        check_report_paths([path for path in paths.values() if path], given)
        command(reports=Reports(**paths), **arguments)

    decorated: Command = with_reports
    for name, text in reversed(_HELP.items()):
        add = click.option(f"--{name}", f"{name}_file", type=PATH, metavar="FILE", help=text)
        decorated = add(decorated)
    return decorated


def write_reports(
    reports: Reports, results: Sequence["Result"], backend: "Backend", seed: int
) -> None:
    if reports.json:
        from nimbus_emu.reports.json_report import json_report

        write_text(reports.json, json_report(results, backend, seed))
    if reports.junit:
        from nimbus_emu.reports.junit import junit_report

        write_text(reports.junit, junit_report(results, backend, reports.started))
    if reports.html:
        from nimbus_emu.reports.html_report import html_report

        write_text(reports.html, html_report(results, backend, seed, reports.started))
