"""Spreads work over processes, which end with their parent."""

import multiprocessing
import signal
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import TypeVar

from nimbus_emu.plugins import load_file, loaded_files
from nimbus_emu.stopping import unwind

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def _prepare_worker(plugins: list[Path]) -> None:
    # Where workers are not forked, they need the classes of what they are sent.
    for path in plugins:
        load_file(path)
    # The parent alone hears Ctrl-C. Its SIGTERM then unwinds the worker, which cleans up.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, unwind)


def in_parallel(
    work: Callable[[Item], Outcome], items: Sequence[Item], workers: int, fresh: bool = False
) -> Generator[Outcome, None, None]:
    """In the order of `items`. One worker is this process, unless they are to be `fresh`."""
    if min(workers, len(items)) <= 1 and not fresh:
        yield from map(work, items)
        return
    context = multiprocessing.get_context("spawn" if fresh else None)
    with context.Pool(min(workers, len(items)), _prepare_worker, [[*loaded_files]]) as pool:
        yield from pool.imap(work, items)
        # A worker that is still starting can miss the signal that would end it otherwise.
        pool.close()
        pool.join()
