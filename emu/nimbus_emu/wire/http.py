"""HTTP/1.1 over a `Link`: a server for the stand-ins, and a client for the device."""

import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from http.client import responses
from typing import Any, Self
from urllib.parse import parse_qsl

import httptools

from nimbus_emu.wire.link import Link

_REQUEST_BYTES_MAX = 64 * 1024 * 1024
_CHUNK_BYTES = 97
_CHUNKS_MAX = 500


@dataclass
class Request:
    method: str = ""
    target: str = ""
    # Names are in lower case.
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def data(self) -> Any:
        """The body as JSON, or None when it is none."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    @property
    def content(self) -> Any:
        """The body as JSON, or as text when it is none."""
        return Response(body=self.body).data

    def to_bytes(self) -> bytes:
        headers = {"content-length": str(len(self.body)), **self.headers}
        return _message(f"{self.method} {self.target} HTTP/1.1", headers, self.body)


@dataclass
class Response:
    status: int = 0
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    is_chunked: bool = False

    @classmethod
    def of(cls, value: Any, status: int = 200) -> Self:
        body = json.dumps(value, separators=(",", ":")).encode()
        return cls(status, body, {"content-type": "application/json"})

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def data(self) -> Any:
        """The body as JSON, or as text when it is none."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return self.text

    @property
    def events(self) -> list[Any]:
        """The data of each whole server-sent event."""
        blocks = self.body.split(b"\n\n")[:-1]
        return [Response(body=block.removeprefix(b"data: ")).data for block in blocks]

    def head(self) -> bytes:
        status = f"HTTP/1.1 {self.status} {responses.get(self.status, '')}"
        if self.is_chunked:
            return _message(status, {**self.headers, "transfer-encoding": "chunked"}, b"")
        return _message(status, {**self.headers, "content-length": str(len(self.body))}, b"")

    def to_bytes(self) -> bytes:
        body = self.body
        if not self.is_chunked:
            return self.head() + body
        size = max(_CHUNK_BYTES, len(body) // _CHUNKS_MAX)
        pieces = [body[at : at + size] for at in range(0, len(body), size)]
        return self.head() + b"".join(map(chunk, [*pieces, b""]))


def chunk(piece: bytes) -> bytes:
    return b"%x\r\n%s\r\n" % (len(piece), piece)


def _message(first_line: str, headers: dict[str, str], body: bytes) -> bytes:
    lines = [first_line, *(f"{name}: {value}" for name, value in headers.items()), "", ""]
    return "\r\n".join(lines).encode() + body


@dataclass
class Call:
    """A request that a handler may answer at once or later."""

    request: Request
    _connection: "ServerConnection"
    keep_alive: bool
    is_answered: bool = False
    # Puts the response on the wire, where that is not simply to send it.
    deliver: Callable[[Link, Response], None] | None = None
    on_answer: Callable[[Response], None] | None = None

    @property
    def is_connected(self) -> bool:
        return self._connection.is_open

    @property
    def is_waiting(self) -> bool:
        return not self.is_answered and self.is_connected

    def respond(self, response: Response) -> None:
        """The status 0 hangs up instead."""
        if self.on_answer and not self.is_answered:
            self.on_answer(response)
        if self.is_waiting:
            self.is_answered = True
            self._connection.finish(self, response) if response.status else self.hang_up()

    def hang_up(self) -> None:
        self._connection.hang_up()


Handler = Callable[[Call], None]


class ServerConnection:
    def __init__(self, handler: Handler, on_garbage: Callable[[str], None], link: Link) -> None:
        self._handler, self._on_garbage, self._link = handler, on_garbage, link
        self._parser = httptools.HttpRequestParser(self)
        self._request = Request()
        self._size = 0
        self._complete: deque[Call] = deque()
        self.is_open = True

    def received(self, data: bytes) -> None:
        self._size += len(data)
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade) as error:
            self._refuse(400, f"malformed HTTP: {error}")
        if self._size > _REQUEST_BYTES_MAX:
            self._refuse(413, "request too large")
        while self._complete:
            self._handler(self._complete.popleft())

    def closed(self) -> None:
        self.is_open = False

    def finish(self, call: Call, response: Response) -> None:
        if call.deliver:
            call.deliver(self._link, response)
            return
        self._link.send(response.to_bytes())
        if not call.keep_alive:
            self.hang_up()

    def hang_up(self) -> None:
        if self.is_open:
            self.is_open = False
            self._link.close()

    def on_url(self, data: bytes) -> None:
        self._request.target += data.decode("latin-1")

    def on_header(self, name: bytes, value: bytes) -> None:
        self._request.headers[name.decode("latin-1").lower()] = value.decode("latin-1").strip()

    def on_headers_complete(self) -> None:
        if self._request.headers.get("expect") == "100-continue":
            self._link.send(b"HTTP/1.1 100 Continue\r\n\r\n")

    def on_body(self, data: bytes) -> None:
        self._request.body += data

    def on_message_complete(self) -> None:
        self._request.method = self._parser.get_method().decode()
        self._complete.append(Call(self._request, self, self._parser.should_keep_alive()))
        self._request, self._size = Request(), 0

    def _refuse(self, status: int, problem: str) -> None:
        self._on_garbage(problem)
        Call(self._request, self, keep_alive=False).respond(Response(status))


class ClientCall:
    """Collects one response."""

    def __init__(self) -> None:
        self.response: Response | None = None
        self.is_over = False
        self.so_far = Response()
        self._parser = httptools.HttpResponseParser(self)

    def received(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except httptools.HttpParserError:
            self.is_over = True

    def closed(self) -> None:
        is_delimited = {"content-length", "transfer-encoding"} & self.so_far.headers.keys()
        if self.so_far.status and not is_delimited:
            self.response = self.so_far
        self.is_over = True

    def on_header(self, name: bytes, value: bytes) -> None:
        self.so_far.headers[name.decode("latin-1").lower()] = value.decode("latin-1").strip()

    def on_headers_complete(self) -> None:
        if (status := self._parser.get_status_code()) != 100:
            self.so_far.status = status

    def on_body(self, data: bytes) -> None:
        self.so_far.body += data

    def on_message_complete(self) -> None:
        if self.so_far.status:
            self.response, self.is_over = self.so_far, True
