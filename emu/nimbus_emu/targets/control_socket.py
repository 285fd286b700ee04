"""The harness's half of the turn-taking that `port/posix/lockstep.hpp` describes."""

import socket
from collections.abc import Callable, Mapping
from itertools import count
from typing import NamedTuple

from nimbus_emu.wire.link import Acceptor, Link, Peer

_PORTS = 65_536
# Only a process that is stopped or stuck in the host's kernel takes this long.
_PATIENCE_S = 120


class Report(NamedTuple):
    has_reset: bool
    uptime_us: int
    serial: bytes
    # Each with its id, what the firmware sent on it, and whether the firmware closed it.
    connections: list[tuple[int, bytes, bool]]


class _Connection:
    def __init__(self, owner: "ControlSocket", connection_id: int) -> None:
        self._owner, self._id = owner, connection_id
        self.peer: Peer | None = None
        self.unsent = bytearray()
        self.is_closed = False

    def send(self, data: bytes) -> None:
        if not self.is_closed:
            self.unsent += data
            self._owner.changed[self._id] = self

    def close(self) -> None:
        self.send(b"")
        self.peer, self.is_closed = None, True

    def end(self) -> None:
        peer, self.peer, self.is_closed = self.peer, None, True
        self._owner.changed.pop(self._id, None)
        if peer:
            peer.closed()


class ControlSocket:
    """One boot's serial line and connections. Raises OSError when the process has died."""

    def __init__(self, control: socket.socket, servers: Mapping[int, Acceptor]) -> None:
        self._servers, self._numbers = servers, count(1)
        self._connections: dict[int, _Connection] = {}
        self.changed: dict[int, _Connection] = {}
        self.serial_input = b""
        self.is_listening = False
        self.on_debug: Callable[[], None] = lambda: None
        self._use(control)

    def command(self, until_us: int) -> None:
        words, parts = [f"{until_us} {len(self.serial_input)}"], [self.serial_input]
        for connection_id, each in self.changed.items():
            words.append(f"{connection_id} {len(each.unsent)} {'c' if each.is_closed else 'o'}")
            parts.append(bytes(each.unsent))
            each.unsent.clear()
        self._control.sendall(b"".join([" ".join(words).encode(), b"\n", *parts]))
        self.changed, self.serial_input = {}, b""

    def read_report(self) -> Report:
        state, uptime, is_listening, serial_bytes, *words = self._read_line().split()
        self.is_listening, serial = is_listening == b"1", self._input.read(int(serial_bytes))
        connections = [
            (int(words[at]), self._input.read(int(words[at + 1])), words[at + 2] == b"c")
            for at in range(0, len(words), 3)
        ]
        return Report(state == b"reset", int(uptime), serial, connections)

    def deliver(self, connections: list[tuple[int, bytes, bool]]) -> None:
        for connection_id, data, is_closed in connections:
            if not (connection := self._connections.get(connection_id)):
                connection = self._add(connection_id)
                connection.peer = self._servers[connection_id % _PORTS](connection)
            if data and connection.peer:
                connection.peer.received(data)
            if is_closed:
                self._connections.pop(connection_id).end()

    def connect(self, peer: Peer) -> Link:
        connection = self._add(next(self._numbers) * _PORTS)
        connection.peer = peer
        connection.send(b"")
        return connection

    def branch(self, errors: int) -> int:
        """Goes on with a copy of the device, which writes to `errors`. Returns its process id."""
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [b"branch\n"], [theirs.fileno(), errors])
        self._use(ours)
        return int(self._read_line())

    def inspect(self) -> None:
        """Returns once the notes are written."""
        self._control.sendall(b"inspect\n")
        self._read_line()

    def stop_for_debugger(self) -> None:
        self._control.sendall(b"debug\n")

    def close(self) -> None:
        self._input.close()
        self._control.close()
        while self._connections:
            self._connections.popitem()[1].end()

    def _use(self, control: socket.socket) -> None:
        control.settimeout(_PATIENCE_S)
        self._control, self._input = control, control.makefile("rb", 65_536)

    def _read_line(self) -> bytes:
        while (line := self._input.readline()) == b"debug\n":
            self._control.settimeout(None)
            self.on_debug()
        if not line.endswith(b"\n"):
            raise ConnectionError("the firmware's process ended")
        return line

    def _add(self, connection_id: int) -> _Connection:
        self._connections[connection_id] = _Connection(self, connection_id)
        return self._connections[connection_id]
