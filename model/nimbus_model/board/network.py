"""Sockets as pairs of byte queues. Whoever hosts the board moves the bytes between runs."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from nimbus_model.board.heap import Block, Heap
from nimbus_model.board.tripwire import REQUEST, Tripwire


class Certificate(NamedTuple):
    host: str
    authority_pem: str


@dataclass
class Server:
    """What a connection to one address meets."""

    certificate: Certificate | None
    accepts: bool = True
    answers_connect: bool = True
    answers_handshake: bool = True
    times_dialled: int = 0


@dataclass(eq=False)
class Socket:
    network: "Network"
    # "host:port" for a connection that the firmware made.
    address: str = ""
    server: Server = field(default_factory=lambda: Server(None))
    buffer: Block | None = None
    incoming: bytes = b""
    outgoing: bytes = b""
    peer_closed: bool = False
    closed: bool = False

    def is_readable(self) -> bool:
        return bool(self.incoming) or self.peer_closed

    def read(self) -> bytes | None:
        """What has arrived, or None after the end."""
        data, self.incoming = self.incoming, b""
        return None if self.peer_closed and not data else data

    def write(self, data: bytes) -> bool:
        if not self.peer_closed:
            if self.address:
                self.network.tripwire.trips(REQUEST)
            self.outgoing += data
            self.network.changed[self] = None
        return not self.peer_closed

    def close(self) -> None:
        if self.buffer:
            self.network.heap.release(self.buffer)
        self.buffer, self.closed = None, True
        self.network.changed[self] = None


class Network:
    def __init__(
        self,
        heap: Heap,
        socket_bytes: int,
        servers: Mapping[str, Server],
        tripwire: Tripwire | None = None,
    ) -> None:
        self.tripwire = tripwire or Tripwire()
        self.heap, self._socket_bytes, self._servers = heap, socket_bytes, servers
        self.is_listening = False
        self.backlog: deque[Socket] = deque()
        # An ordered set.
        self.changed: dict[Socket, None] = {}
        # The names that did not resolve, and the addresses at which nothing was served.
        self.unknown: set[str] = set()
        self._tell_firmware: Callable[[str, int], None] | None = None
        self._reason_told = -1

    @property
    def is_up(self) -> bool:
        return not self.tripwire.link_down_reason

    @property
    def address(self) -> str:
        return "127.0.0.1" if self.is_up else "0.0.0.0"

    @property
    def signal_strength_dbm(self) -> int:
        return -55 if self.is_up else 0

    def start(self, on_address: Callable[[str, int], None]) -> None:
        self._tell_firmware, self._reason_told = on_address, -1
        self.notice_link()

    def notice_link(self) -> None:
        if self._tell_firmware and self._reason_told != (reason := self.tripwire.link_down_reason):
            self._reason_told = reason
            self._tell_firmware("" if reason else self.address, reason)

    def connect(self, address: str) -> Socket | None:
        if not self.is_up:
            return None
        if (address := address.lower()) not in self._servers:
            name = address.partition(":")[0]
            is_known = any(known.startswith(f"{name}:") for known in self._servers)
            self.unknown.add(address if is_known or name[-1:].isdigit() else name)
            return None
        self._servers[address].times_dialled += 1
        if not self._servers[address].accepts:
            return None
        buffer = self.heap.allocate(self._socket_bytes)
        if not buffer:
            return None
        socket = Socket(self, address, self._servers[address], buffer)
        self.changed[socket] = None
        return socket

    def listen(self) -> None:
        self.is_listening = self.heap.allocate(self._socket_bytes) is not None

    def accept(self) -> Socket | None:
        if not self.backlog:
            return None
        socket = self.backlog.popleft()
        socket.buffer = self.heap.allocate(self._socket_bytes)
        if not socket.buffer:
            socket.close()
        return socket if socket.buffer else None
