"""Results on the terminal."""

import textwrap
from collections import Counter
from collections.abc import Sequence

import click

from nimbus_emu.reports.plain_text import printable
from nimbus_emu.runner.suite import Result

_LABELS = {
    "passed": ("PASS", "green"),
    "failed": ("FAIL", "red"),
    "skipped": ("SKIP", "yellow"),
    "error": ("ERROR", "red"),
}


def print_result(result: Result, shows_log: bool = False) -> None:
    label, colour = _LABELS[result.status]
    timing = click.style(f"({result.seconds:.2f} s)", dim=True)
    click.echo(f"{click.style(label.ljust(5), fg=colour)} {printable(result.name)} {timing}")
    notes = [f"warning: {warning}" for warning in result.warnings]
    for text in filter(None, [result.log.rstrip() if shows_log else "", result.message, *notes]):
        click.echo(textwrap.indent(printable(text), " " * 6))


def print_summary(results: Sequence[Result], seconds: float, ran: str) -> None:
    counts = Counter(result.status for result in results)
    errors = f", {counts['error']} could not run" if counts["error"] else ""
    tally = f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped"
    click.echo(f"\n{tally}{errors} in {seconds:.1f} s")
    click.echo(printable(ran))
    if counts["skipped"] == len(results):
        click.echo("Every scenario was skipped, so nothing was tested.")
