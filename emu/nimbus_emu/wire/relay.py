"""Carries a real client's connection to a device's HTTP server."""

from collections.abc import Callable

from nimbus_emu.wire.http import Call, ClientCall, Request, ServerConnection
from nimbus_emu.wire.link import DeadLink, Link, Peer

# More than a device takes in one request.
_PARSED_BYTES_MAX = 4 * 1024 * 1024


class _Answer:
    """The device's side."""

    def __init__(self, client: Link, on_success: Callable[[], None]) -> None:
        self._client, self._on_success = client, on_success
        self._call, self._has_status = ClientCall(), False
        self.closed = client.close

    def received(self, data: bytes) -> None:
        if not self._has_status:
            self._call.received(data)
            self._has_status = bool(self._call.so_far.status)
            if self._call.so_far.status == 200:
                self._on_success()
        self._client.send(data)


class HttpRelay:
    """It dials at the first byte, because a silent client would hold one of the device's few
    connections until that timed out. `on_taken` gets each request that is answered with 200."""

    def __init__(
        self, connect: Callable[[Peer], Link], on_taken: Callable[[Request], None], client: Link
    ) -> None:
        self._connect, self._on_taken, self._client = connect, on_taken, client
        self._device: Link | None = None
        self._request, self._size = Request(), 0
        self._parser = ServerConnection(self._note, lambda _: None, DeadLink())

    def received(self, data: bytes) -> None:
        self._size += len(data)
        if self._size > _PARSED_BYTES_MAX:
            self._parser.hang_up()
        if self._parser.is_open:
            self._parser.received(data)
        if not self._device:
            answer = _Answer(self._client, lambda: self._on_taken(self._request))
            self._device = self._connect(answer)
        self._device.send(data)

    def awaits_answer(self) -> bool:
        """Once the request is whole, or beyond repair."""
        return not self._parser.is_open

    def closed(self) -> None:
        if self._device:
            self._device.close()

    def _note(self, call: Call) -> None:
        # The device takes one request on a connection.
        if self._parser.is_open:
            self._request = call.request
            self._parser.hang_up()
