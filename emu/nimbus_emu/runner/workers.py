"""Spreads work over processes, which end with their parent."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def _prepare_worker() -> None:
    # The parent alone hears Ctrl-C. Its SIGTERM then unwinds the worker, which cleans up.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))


def in_parallel(
    work: Callable[[Item], Outcome], items: Sequence[Item], workers: int
) -> Generator[Outcome, None, None]:
    """In the order of `items`. One worker is this process."""
    if min(workers, len(items)) <= 1:
        yield from map(work, items)
        return
    with multiprocessing.Pool(min(workers, len(items)), _prepare_worker) as pool:
        yield from pool.imap(work, items)
        # A worker that is still starting can miss the signal that would end it otherwise.
        pool.close()
        pool.join()
