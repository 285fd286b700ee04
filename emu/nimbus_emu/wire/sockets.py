"""Real sockets as `Link`s, for whatever runs on the wall clock."""

import selectors
import socket
import sys
from collections.abc import Callable
from functools import partial

from nimbus_emu.wire.link import Acceptor, Answerer, DeadLink, Link, Peer

LOOPBACK = "127.0.0.1"
_CLIENTS_MAX = 500
_ACCEPTS_PER_POLL = 32


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


def _room_for_clients() -> int:
    """The device and the upstreams need descriptors too."""
    if sys.platform == "win32":
        return _CLIENTS_MAX
    import resource

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return _CLIENTS_MAX if limit == resource.RLIM_INFINITY else min(_CLIENTS_MAX, limit // 2)


class Reactor:
    def __init__(self) -> None:
        self.selector = selectors.DefaultSelector()
        self._room = _room_for_clients()
        # By listener, the oldest first.
        self._clients: dict[socket.socket, list[SocketLink]] = {}
        self.links: set[SocketLink] = set()

    def listen(self, accept: Acceptor) -> int:
        """Returns the loopback port."""
        server = socket.create_server((LOOPBACK, 0), backlog=socket.SOMAXCONN)
        server.setblocking(False)
        self._clients[server] = []
        self.selector.register(server, selectors.EVENT_READ, partial(self._accept, server, accept))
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
        for link in self.links:
            link.socket.close()
        for server in self._clients:
            server.close()
        self.selector.close()

    def _accept(self, server: socket.socket, accept: Acceptor, events: int) -> None:
        for clients in self._clients.values():
            clients[:] = [link for link in clients if link in self.links]
        for _ in range(_ACCEPTS_PER_POLL):
            try:
                link = SocketLink(self, server.accept()[0])
            except OSError:
                return
            self._make_room()
            self._clients[server].append(link)
            link.peer = accept(link)

    def _make_room(self) -> None:
        """The busiest port gives way, so that a crowd cannot end a session on another."""
        if sum(map(len, self._clients.values())) < self._room:
            return
        crowd = max(self._clients.values(), key=len)
        oldest = next((link for link in crowd if link.is_silent), crowd[0])
        crowd.remove(oldest)
        oldest.drop()


class SocketLink:
    def __init__(self, reactor: Reactor, connection: socket.socket) -> None:
        self._reactor, self.socket = reactor, connection
        self.peer: Peer | None = None
        self.is_silent = True
        self._unsent = b""
        self._is_closing = self._is_half_closed = self._is_broken = False
        self._events = 0
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        reactor.links.add(self)
        self._watch(selectors.EVENT_READ)

    def send(self, data: bytes) -> None:
        if not self._is_closing:
            self._unsent += data
            self._flush()

    def close(self) -> None:
        self.peer, self._is_closing = None, True
        self._flush()

    def drop(self) -> None:
        """Ends it at once, and tells the peer."""
        self._unsent = b""
        self._finish()

    def _finish(self) -> None:
        peer = self.peer
        self.close()
        if peer:
            peer.closed()

    def _watch(self, events: int) -> None:
        if events == self._events:
            return
        if self._events:
            self._reactor.selector.unregister(self.socket)
        if events:
            self._reactor.selector.register(self.socket, events, self._on_ready)
        self._events = events

    def _flush(self) -> None:
        if self.socket.fileno() < 0:
            return
        try:
            self._unsent = self._unsent[self.socket.send(self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            # The next poll tells the peer, which may be in the middle of sending now.
            self._unsent, self._is_broken = b"", True
        if self._is_closing and not self._unsent:
            self._watch(0)
            self._reactor.links.discard(self)
            self.socket.close()
        else:
            # The end of the input would be reported at every poll.
            reads = self._is_broken or not self._is_half_closed
            writes = bool(self._unsent)
            self._watch(selectors.EVENT_READ * reads | selectors.EVENT_WRITE * writes)

    def _on_ready(self, events: int) -> None:
        if events & selectors.EVENT_WRITE:
            self._flush()
        if not events & selectors.EVENT_READ:
            return
        try:
            data = self.socket.recv(65_536)
        except BlockingIOError:
            return
        except OSError:
            data, self._is_broken = b"", True
        if data:
            self.is_silent = False
            if self.peer:
                self.peer.received(data)
        elif self._is_broken:
            self.drop()
        else:
            self._is_half_closed = True
            is_owed = isinstance(self.peer, Answerer) and self.peer.awaits_answer()
            self._flush() if is_owed else self._finish()
