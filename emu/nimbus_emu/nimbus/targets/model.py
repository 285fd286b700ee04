"""The Python model, in this process."""

import os

from nimbus_emu.targets.base import EVERYTHING, Backend, Capability, Dialect, Hardware, Route
from nimbus_emu.targets.emulated import EmulatedTarget
from nimbus_emu.targets.options import Choice
from nimbus_emu.wire.addresses import addresses_of, name_of
from nimbus_emu.wire.link import Acceptor, DeadLink, Link, Peer
from nimbus_model.board.board import Board
from nimbus_model.board.network import Certificate, Server, Socket
from nimbus_model.board.tripwire import Tripwire
from nimbus_model.firmware.app.firmware import start_firmware

_AUTHORITY = "the stand-ins' authority"


class _Wire:
    def __init__(self, target: "ModelTarget", socket: Socket) -> None:
        self._target, self._socket = target, socket

    def send(self, data: bytes) -> None:
        if not self._socket.peer_closed:
            self._socket.incoming += data
            self._target.has_input = True

    def close(self) -> None:
        self._socket.peer_closed = self._target.has_input = True
        self._target.peers.pop(self._socket, None)


class ModelTarget(EmulatedTarget):
    NAME, can_branch = "model", hasattr(os, "fork")

    @classmethod
    def backend(cls, choice: Choice, dialect: Dialect) -> Backend:
        able = EVERYTHING - {Capability.CPP, Capability.EXACT_STACK}
        return Backend(cls.NAME, "the Python model, not the C++ firmware", able, cls)

    def __init__(self, hardware: Hardware) -> None:
        super().__init__(hardware)
        self.tripwire = Tripwire()
        self._board: Board | None = None
        self._now_us = self._boot_us = 0
        self._servers: dict[str, Server] = {}
        self._addresses: dict[str, list[str]] = {}
        self._refused: set[str] = set()
        self._acceptors: dict[str, Acceptor] = {}
        self.peers: dict[Socket, Peer] = {}
        self.has_input = False

    @property
    def now_us(self) -> int:
        return self._now_us

    @property
    def is_quiet(self) -> bool:
        return not self.has_input

    def power_on(self, soft_reset: bool = False) -> None:
        flash, card = self.state.flash, self.state.card
        self._board = Board(
            self.profile, flash, card, self._servers, self.next_seed(), self.tripwire
        )
        self._board.boot(start_firmware, soft_reset)
        self._boot_us, self.has_input = self._now_us, True

    def power_off(self) -> None:
        board, self._board = self._board, None
        if board:
            board.power_off()
        while self.peers:
            self.peers.popitem()[1].closed()

    def advance(self, until_us: int) -> None:
        board, self.has_input = self._board, False
        if not board:
            self._now_us = until_us
            return
        board.network.notice_link()
        while self.peers and not board.network.is_up:
            socket, peer = self.peers.popitem()
            socket.peer_closed = True
            peer.closed()
        is_running = board.run(until_us - self._boot_us)
        self._now_us = self._boot_us + board.kernel.now_us
        if board.uart_output:
            output, board.uart_output = board.uart_output, b""
            self.on_serial(output)
        self._refused |= board.network.unknown
        changed, board.network.changed = board.network.changed, {}
        for socket in changed:
            self._deliver(socket)
        if not is_running:
            self.power_off()
            self.power_on(self.is_soft_reset())

    def write_serial(self, data: bytes) -> None:
        if self._board:
            self._board.uart_input += data
            self.has_input = True

    def connect(self, peer: Peer) -> Link:
        if not self._board or not self._board.network.is_listening:
            peer.closed()
            return DeadLink()
        socket = Socket(self._board.network)
        self._board.network.backlog.append(socket)
        self.peers[socket], self.has_input = peer, True
        return _Wire(self, socket)

    def expose(self, host: str, accept: Acceptor) -> str:
        address = f"127.0.0.1:{44_300 + len(self._addresses)}"
        self._addresses[host] = [address, *addresses_of(host)]
        self._acceptors |= dict.fromkeys(self._addresses[host], accept)
        self.change_route(host, "up")
        return address

    def change_route(self, host: str, route: Route) -> None:
        server = Server(
            Certificate(
                "other.invalid" if route == "bad_certificate" else name_of(host), _AUTHORITY
            ),
            accepts=route != "refused",
            answers_connect=route != "silent",
            answers_handshake=route != "stalled_handshake",
            times_dialled=self.times_dialled(host),
        )
        self._servers |= dict.fromkeys(self._addresses[host], server)

    def times_dialled(self, host: str) -> int:
        server = self._servers.get(self._addresses[host][0])
        return server.times_dialled if server else 0

    def refused_connections(self) -> set[str]:
        return self._refused

    def authority_pem(self) -> str:
        return _AUTHORITY

    def _deliver(self, socket: Socket) -> None:
        if socket.peer_closed:
            return
        if socket not in self.peers:
            self.peers[socket] = self._acceptors[socket.address](_Wire(self, socket))
        if socket.outgoing:
            data, socket.outgoing = socket.outgoing, b""
            self.peers[socket].received(data)
        if socket.closed and socket in self.peers:
            self.peers.pop(socket).closed()
