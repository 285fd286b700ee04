"""The two ends of a connection, whatever carries it."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable


class Link(Protocol):
    """The sending side. After `close`, nothing more is delivered to the peer."""

    def send(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class Peer(Protocol):
    """The receiving side."""

    def received(self, data: bytes) -> None: ...

    def closed(self) -> None: ...


@runtime_checkable
class Answerer(Protocol):
    """A peer that may go on sending after the other side has finished, and then closes."""

    def awaits_answer(self) -> bool: ...


Acceptor = Callable[[Link], Peer]


class DeadLink:
    """What a refused connection leaves."""

    def send(self, data: bytes) -> None:
        pass

    def close(self) -> None:
        pass


class DeafPeer:
    """Takes a connection and never answers."""

    def __init__(self, link: Link) -> None:
        pass

    def received(self, data: bytes) -> None:
        pass

    def closed(self) -> None:
        pass
