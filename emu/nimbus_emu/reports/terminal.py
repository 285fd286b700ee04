"""Results on the terminal."""

import os
import sys
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from nimbus_emu.bench.suite import Result
from nimbus_emu.reports.overview import tally
from nimbus_emu.reports.plain_text import printable

_LABELS = {
    "passed": ("PASS", "green"),
    "failed": ("FAIL", "red"),
    "skipped": ("SKIP", "yellow"),
    "error": ("ERROR", "red"),
}


def _styled(result: Result, shows_log: bool) -> str:
    label, colour = _LABELS[result.status]
    timing = click.style(f"({result.seconds:.2f} s)", dim=True)
    lines = [f"{click.style(label.ljust(5), fg=colour)} {printable(result.name)} {timing}"]
    notes = [f"warning: {warning}" for warning in result.warnings]
    for text in filter(None, [result.log.rstrip() if shows_log else "", result.message, *notes]):
        lines.append(textwrap.indent(printable(text), " " * 6))
    return "\n".join(lines)


def print_results(
    results: Iterable[Result], shows_log: bool, paths: Sequence[Path]
) -> list[Result]:
    """Each as it comes; on a terminal, above a view of the progress."""
    view, shown = None, []
    if sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        from nimbus_emu.reports.live_view import LiveView

        view = LiveView(paths)
    with view.shown() if view else nullcontext():
        for result in results:
            shown.append(result)
            if view:
                view.add(result, _styled(result, shows_log))
            else:
                click.echo(_styled(result, shows_log))
    return shown


def print_summary(results: Sequence[Result], seconds: float, ran: str) -> None:
    click.echo(f"\n{tally(results)} in {seconds:.1f} s")
    click.echo(printable(ran))
    if all(result.status == "skipped" for result in results):
        click.echo("Every scenario was skipped, so nothing was tested.")
