"""Real sockets as `Link`s, for whatever runs on the wall clock."""

import selectors
import socket
from collections.abc import Callable
from contextlib import suppress

from nimbus_emu.wire.link import Acceptor, DeadLink, Link, Peer

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


class Reactor:
    def __init__(self) -> None:
        self.selector = selectors.DefaultSelector()

    def listen(self, accept: Acceptor) -> int:
        """Returns the loopback port."""
        server = socket.create_server((LOOPBACK, 0))

        def on_ready(events: int) -> None:
            with suppress(ConnectionError):
                link = SocketLink(self, server.accept()[0])
                link.peer = accept(link)

        self.selector.register(server, selectors.EVENT_READ, on_ready)
        port: int = server.getsockname()[1]
        return port

    def connect(self, port: int, peer: Peer) -> Link:
        try:
            link = SocketLink(self, socket.create_connection((LOOPBACK, port)))
        except OSError:
            peer.closed()
            return DeadLink()
        link.peer = peer
        return link

    def poll(self, timeout_s: float) -> None:
        for key, events in self.selector.select(timeout_s):
            callback: Callable[[int], None] = key.data
            callback(events)

    def close(self) -> None:
        for key in list(self.selector.get_map().values()):
            if isinstance(key.fileobj, socket.socket):
                key.fileobj.close()
        self.selector.close()


class SocketLink:
    def __init__(self, reactor: Reactor, connection: socket.socket) -> None:
        self._selector, self._socket = reactor.selector, connection
        self.peer: Peer | None = None
        self._unsent = b""
        self._is_closing = False
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._selector.register(connection, selectors.EVENT_READ, self._on_ready)

    def send(self, data: bytes) -> None:
        if not self._is_closing:
            self._unsent += data
            self._flush()

    def close(self) -> None:
        self.peer, self._is_closing = None, True
        self._flush()

    def _flush(self) -> None:
        if self._socket.fileno() < 0:
            return
        try:
            self._unsent = self._unsent[self._socket.send(self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent = b""
        if self._is_closing and not self._unsent:
            self._selector.unregister(self._socket)
            self._socket.close()
        else:
            events = selectors.EVENT_READ | (selectors.EVENT_WRITE if self._unsent else 0)
            self._selector.modify(self._socket, events, self._on_ready)

    def _on_ready(self, events: int) -> None:
        if events & selectors.EVENT_WRITE:
            self._flush()
        try:
            data = self._socket.recv(65_536)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        peer = self.peer
        if not data:
            self._unsent = b""
            self.close()
        if peer:
            peer.received(data) if data else peer.closed()
