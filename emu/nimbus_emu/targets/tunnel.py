"""The harness's half of the serial transport that `core/net/tunnel.hpp` describes."""

import base64
import itertools
import re
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from nimbus_emu.targets.base import Backend, Capability, Hardware, Target
from nimbus_emu.wire.addresses import addresses_of
from nimbus_emu.wire.link import Acceptor, Link, Peer
from nimbus_emu.wire.tls import authority_pem, secured

_MARK = b"\xfe"
_PAYLOAD_MAX = 360
# Four frames are half of the firmware's UART buffer.
_WINDOW = 4
_FRAME = re.compile(rb"\xfe([RA]|[ODC] [0-9]+ [!-~]*)\n")
_UNFINISHED_FRAME = re.compile(rb"\xfe[ -~]{0,512}\Z")


class _Channel:
    def __init__(self, tunnel: "Tunnelled", channel_id: int) -> None:
        self._tunnel, self._id = tunnel, channel_id

    def send(self, data: bytes) -> None:
        for at in range(0, len(data), _PAYLOAD_MAX) if self._id in self._tunnel.peers else ():
            self._tunnel.send_frame(
                b"D %d %b" % (self._id, base64.b64encode(data[at : at + _PAYLOAD_MAX]))
            )

    def close(self) -> None:
        if self._tunnel.peers.pop(self._id, None):
            self._tunnel.send_frame(b"C %d" % self._id)


class Tunnelled(Target):
    """Any target, with its connections carried over its serial line."""

    def __init__(self, inner: Target, carries_http: bool = True) -> None:
        self._inner, self._carries_http = inner, carries_http
        inner.on_serial = self._on_serial
        self._servers: dict[bytes, Acceptor] = {}
        self._refused: set[str] = set()
        self._ids = itertools.count(2, 2)
        self._partial = b""
        self._waiting: deque[bytes] = deque()
        self._credit = 0
        self.peers: dict[int, Peer] = {}

    @property
    def now_us(self) -> int:
        return self._inner.now_us

    @property
    def is_quiet(self) -> bool:
        return self._inner.is_quiet

    def advance(self, until_us: int) -> None:
        self._inner.advance(until_us)

    def power_on(self) -> None:
        self._inner.power_on()

    def power_off(self) -> None:
        self._inner.power_off()
        self._partial = b""
        self._drop_connections(credit=0)

    def write_serial(self, data: bytes) -> None:
        self._inner.write_serial(data)

    def connect(self, peer: Peer) -> Link:
        if not self._carries_http:
            return self._inner.connect(peer)
        channel_id = next(self._ids)
        self.peers[channel_id] = peer
        self.send_frame(b"O %d" % channel_id)
        return _Channel(self, channel_id)

    def expose(self, host: str, accept: Acceptor) -> str:
        for address in (host, *addresses_of(host)):
            self._servers[address.encode()] = secured(host, accept)
        return f"serial:{host}"

    def refused_connections(self) -> set[str]:
        return {*self._refused, *self._inner.refused_connections()}

    def authority_pem(self) -> str:
        return authority_pem()

    def firmware_options(self) -> dict[str, object]:
        return {**self._inner.firmware_options(), "tunnel": True}

    def read_settings(self) -> dict[str, str]:
        return self._inner.read_settings()

    def write_settings(self, settings: dict[str, str], erase: bool = False) -> None:
        self._inner.write_settings(settings, erase)

    def change_card(self, action: str) -> None:
        self._inner.change_card(action)

    def close(self) -> None:
        self._inner.close()

    def send_frame(self, frame: bytes) -> None:
        self._waiting.append(frame)
        self._send_waiting()

    def _send_waiting(self) -> None:
        while self._waiting and self._credit:
            self._credit -= 1
            self._inner.write_serial(_MARK + self._waiting.popleft() + b"\n")

    def _drop_connections(self, credit: int) -> None:
        while self.peers:
            self.peers.popitem()[1].closed()
        self._waiting.clear()
        self._credit = credit

    def _on_serial(self, data: bytes) -> None:
        data = self._partial + data
        unfinished = _UNFINISHED_FRAME.search(data)
        cut = unfinished.start() if unfinished else len(data)
        parts, self._partial = _FRAME.split(data[:cut]), data[cut:]
        for index, part in enumerate(parts):
            if index % 2:
                self._take_frame(part)
            elif part:
                self.on_serial(part)

    def _take_frame(self, frame: bytes) -> None:
        if frame == b"R":
            self._drop_connections(credit=_WINDOW)
        elif frame == b"A":
            self._credit += 1
            self._send_waiting()
        else:
            kind, number, rest = frame.split(b" ")
            self._serve(kind, int(number), rest)

    def _serve(self, kind: bytes, channel_id: int, rest: bytes) -> None:
        if kind == b"O" and rest in self._servers:
            self.peers[channel_id] = self._servers[rest](_Channel(self, channel_id))
        elif kind == b"O":
            self._refused.add(rest.decode())
            self.send_frame(b"C %d" % channel_id)
        elif kind == b"D" and channel_id in self.peers and len(rest) % 4 == 0:
            self.peers[channel_id].received(base64.b64decode(rest))
        elif channel_id in self.peers:
            # Closed, or damaged on the line.
            self.peers.pop(channel_id).closed()


def _tunnelled(
    create: Callable[[Hardware], Target], carries_http: bool, hardware: Hardware
) -> Target:
    return Tunnelled(create(hardware), carries_http)


def through_serial(backend: Backend, carries_http: bool = True) -> Backend:
    create = partial(_tunnelled, backend.create, carries_http)
    return replace(backend, create=create, capabilities=backend.capabilities - {Capability.ROUTES})
