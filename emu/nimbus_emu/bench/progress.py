"""Tells whoever listens how far a scenario has come."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count

from nimbus_emu.language.long_steps import LongSteps
from nimbus_emu.language.step import Step

# Gets the scenario's name, the number of steps done, and their total.
Listener = Callable[[str, int, int], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def _total(steps: Sequence[Step]) -> int:
    if isinstance(steps, LongSteps):
        return len(steps)
    return sum(step.rounds * _total(step.children) if step.rounds else 1 for step in steps)


def step_counter(name: str, steps: Sequence[Step]) -> Callable[[], None]:
    """Announces a scenario, and returns the function to call after each of its steps."""
    listener = _listener.get()
    if listener is None:
        return lambda: None
    total, done = _total(steps), count(1)
    listener(name, 0, total)
    return lambda: listener(name, next(done), total)
