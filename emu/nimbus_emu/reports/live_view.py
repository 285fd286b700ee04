"""Progress at the foot of a terminal, below the results."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.segment import Segments
from rich.table import Column
from rich.text import Text

from nimbus_emu.bench.progress import listening
from nimbus_emu.bench.suite import Result
from nimbus_emu.reports.overview import tally
from nimbus_emu.reports.plain_text import printable


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


class LiveView:
    def __init__(self, paths: Sequence[Path]) -> None:
        """`paths` are the files to come, where they are known."""
        self._paths, self._process = paths, os.getpid()
        self._results: list[Result] = []
        console = Console()
        description = Column(ratio=1, no_wrap=True, overflow="ellipsis")
        self._progress = Progress(
            SpinnerColumn("dots" if console.encoding.startswith("utf") else "line"),
            BarColumn(bar_width=16),
            TextColumn("{task.fields[count]}", markup=False),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False, table_column=description),
            console=console,
            expand=True,
            transient=True,
            refresh_per_second=5,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._suite = self._progress.add_task("", total=len(paths) or None, count="")
        self._scenario = self._progress.add_task("", total=None, count="")
        self._show_suite()

    @contextmanager
    def shown(self) -> Iterator[None]:
        with self._progress, listening(self._show_steps):
            yield

    def add(self, result: Result, styled_text: str) -> None:
        self._results.append(result)
        self._show_suite()
        console = self._progress.console
        # As segments, so that long lines are wrapped by the terminal and can be copied whole.
        console.print(Segments(Text.from_ansi(styled_text).render(console, "\n")), crop=False)

    def _show_suite(self) -> None:
        done, total = len({result.path for result in self._results}), len(self._paths)
        count = f"{done}/{total}" if total else str(done)
        self._progress.update(
            self._suite, completed=done, count=count, description=tally(self._results)
        )
        # Results come in order, so even with several processes this file is running.
        awaited = _one_line(str(self._paths[done])) if done < total else ""
        self._progress.reset(self._scenario, description=awaited, count="", visible=bool(awaited))

    def _show_steps(self, name: str, done: int, total: int) -> None:
        # A forked worker inherits this listener, but must not draw.
        if os.getpid() != self._process:
            return
        self._progress.update(
            self._scenario,
            description=_one_line(name),
            completed=done,
            total=total,
            count=f"step {min(done + 1, total):,}/{total:,}",
            visible=True,
            refresh=done == 0,
        )
