"""Turn-taking with a port before revision 3, whose connections are real sockets on loopback."""

import socket
from typing import NamedTuple

from nimbus_emu.wire.link import Acceptor, Link, Peer
from nimbus_emu.wire.sockets import LOOPBACK

# The most that either side leaves unread, which any socket buffer holds without blocking.
_WINDOW = 32 * 1024
# Only a process that is stopped or stuck in the host's kernel takes this long.
_PATIENCE_S = 120


class Report(NamedTuple):
    has_reset: bool
    uptime_us: int
    serial: bytes
    connections: list[bytes]


class _Connection:
    def __init__(self, owner: "Lockstep", connection_id: int, stream: socket.socket) -> None:
        self._owner, self.id, self.socket = owner, connection_id, stream
        stream.settimeout(_PATIENCE_S)
        stream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.peer: Peer | None = None
        self.sent = self.read_by_device = self.received = 0
        self._unsent = b""
        self._is_closing = False

    def send(self, data: bytes) -> None:
        if not self._is_closing:
            self._unsent += data
            self.mark_changed()

    def close(self) -> None:
        self.peer, self._is_closing = None, True
        self.mark_changed()

    def mark_changed(self) -> None:
        if self.socket.fileno() >= 0:
            self._owner.changed[self.id] = self

    def announce(self) -> str:
        room = _WINDOW - (self.sent - self.read_by_device)
        data, self._unsent = self._unsent[:room], self._unsent[room:]
        if data:
            self.socket.sendall(data)
            self.sent += len(data)
        if self._is_closing and not self._unsent:
            self.socket.close()
            return f" {self.id} {self.sent} c"
        return f" {self.id} {self.sent} {'m' if self._unsent else 'o'}"

    def catch_up(self, sent_by_device: int, read_by_device: int) -> None:
        if self._unsent and read_by_device > self.read_by_device:
            self.mark_changed()
        self.read_by_device = read_by_device
        while self.received < sent_by_device:
            data = self.socket.recv(sent_by_device - self.received)
            if not data:
                raise ConnectionError("the firmware announced bytes that never came")
            self.received += len(data)
            if self.peer:
                self.peer.received(data)

    def end(self) -> None:
        peer, self.peer, self._is_closing = self.peer, None, True
        self._owner.changed.pop(self.id, None)
        self.socket.close()
        if peer:
            peer.closed()


class _Stray(NamedTuple):
    """A connection to someone else's loopback port, which an older port lets the firmware make."""

    id: int

    def announce(self) -> str:
        return f" {self.id} 0 c"


class Lockstep:
    """One boot's control socket and connections. Raises OSError when the process has died."""

    def __init__(
        self,
        control: socket.socket,
        servers: dict[int, tuple[socket.socket, Acceptor]],
        strays: set[str],
    ) -> None:
        self._control, self._servers, self._strays = control, servers, strays
        control.settimeout(_PATIENCE_S)
        self._lines = control.makefile("rb")
        self._connections: dict[int, _Connection] = {}
        self.changed: dict[int, _Connection | _Stray] = {}
        self.serial_input = b""
        self.http_port = 0

    @property
    def is_listening(self) -> bool:
        return bool(self.http_port)

    def command(self, until_us: int) -> None:
        records = "".join(connection.announce() for connection in self.changed.values())
        self._control.sendall(f"{until_us} {self.serial_input.hex() or '-'}{records}\n".encode())
        self.changed, self.serial_input = {}, b""

    def read_report(self) -> Report:
        line = self._lines.readline()
        if not line.endswith(b"\n"):
            raise ConnectionError("the firmware's process ended")
        state, uptime, http_port, serial, *connections = line.split()
        self.http_port = int(http_port)
        output = bytes.fromhex(serial.strip(b"-").decode())
        return Report(state == b"reset", int(uptime), output, connections)

    def deliver(self, records: list[bytes]) -> None:
        for at in range(0, len(records), 4):
            connection_id, sent, read = map(int, records[at : at + 3])
            port = connection_id & 0xFFFF
            if connection_id not in self._connections and port not in self._servers:
                self._strays.add(f"{LOOPBACK}:{port}")
                if records[at + 3] != b"c":
                    self.changed[connection_id] = _Stray(connection_id)
                continue
            while connection_id not in self._connections:
                self._accept(port)
            self._connections[connection_id].catch_up(sent, read)
            if records[at + 3] == b"c":
                self._connections.pop(connection_id).end()

    def connect(self, peer: Peer) -> Link:
        stream = socket.socket()
        stream.connect((LOOPBACK, self.http_port))
        connection = self._add(stream.getsockname()[1] << 16 | self.http_port, stream)
        connection.peer = peer
        connection.mark_changed()
        return connection

    def close(self) -> None:
        self._lines.close()
        self._control.close()
        while self._connections:
            self._connections.popitem()[1].end()

    def _accept(self, port: int) -> None:
        server, accept = self._servers[port]
        stream, (_, client_port) = server.accept()
        connection = self._add(client_port << 16 | port, stream)
        connection.peer = accept(connection)

    def _add(self, connection_id: int, stream: socket.socket) -> _Connection:
        self._connections[connection_id] = _Connection(self, connection_id, stream)
        return self._connections[connection_id]
