"""Says how far a long piece of work has come, on the standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

Item = TypeVar("Item")
_PAUSE_S = 30


def with_progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """A bar on a terminal, and in a log a line now and then."""
    if sys.stderr.isatty():
        with click.progressbar(items, total, label, show_pos=True, file=sys.stderr) as bar:
            yield from bar
        return
    click.echo(f"{label}: starting on {total:,}", err=True)
    said = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - said > _PAUSE_S:
            click.echo(f"{label}: {done:,} of {total:,}", err=True)
            said = time.monotonic()
