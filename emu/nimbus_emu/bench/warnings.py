"""Collects what a scenario may not have meant, from wherever in a step it is noticed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from nimbus_emu.errors import Location

Sink = Callable[[str, Location], None]

_sink: ContextVar[Sink | None] = ContextVar("warnings", default=None)


def warn(message: str, at: Location = ()) -> None:
    """`--strict` makes it a failure."""
    if sink := _sink.get():
        sink(message, at)


@contextmanager
def warnings_to(sink: Sink) -> Iterator[None]:
    token = _sink.set(sink)
    try:
        yield
    finally:
        _sink.reset(token)
