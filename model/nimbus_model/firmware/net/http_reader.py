"""Reads one HTTP request or response from a stream, within fixed limits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

import httptools

from nimbus_model.firmware.net.stream import Stream

_TARGET_MAX = 2048
_HEADERS_MAX = 8192


BodySink = Callable[[bytes], bool]


@dataclass
class HttpMessage:
    method: str = ""
    target: bytes = b""
    status: int = 0
    keep_alive: bool = False
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""

    def header(self, name: str) -> str:
        return self.headers.get(name, "")


class State(Enum):
    READING = auto()
    COMPLETE = auto()
    CLOSED = auto()
    MALFORMED = auto()
    TOO_LARGE = auto()
    ABANDONED = auto()


class _Finished(Exception):
    """Stops the parser from inside a callback."""


class HttpReader:
    def __init__(self, is_request: bool, body_limit: int, sink: BodySink | None = None) -> None:
        self._sink = sink
        self.message = HttpMessage()
        self._state = State.READING
        self._body_limit = body_limit
        self._header_bytes = 0
        self._ends_at_close = False
        parser = httptools.HttpRequestParser if is_request else httptools.HttpResponseParser
        self._parser = parser(self)
        # http_parser takes a bare LF as a line end.
        self._parser.set_dangerous_leniencies(lenient_optional_cr_before_lf=True)

    def pump(self, stream: Stream) -> State:
        while self._state is State.READING and (data := stream.read()) != b"":
            if data is None:
                self._state = State.COMPLETE if self._ends_at_close else State.CLOSED
                break
            try:
                self._parser.feed_data(data)
            except (httptools.HttpParserError, httptools.HttpParserUpgrade):
                if self._state is State.READING:
                    self._state = State.MALFORMED
        return self._state

    def on_url(self, data: bytes) -> None:
        self.message.target += data
        self._check(len(self.message.target), _TARGET_MAX)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._header_bytes += len(name) + len(value) + 2
        self._check(self._header_bytes - 1, _HEADERS_MAX)
        self.message.headers[name.lower().decode("latin-1")] = value.strip().decode("latin-1")

    def on_headers_complete(self) -> None:
        message = self.message
        message.keep_alive = self._parser.should_keep_alive()
        if isinstance(self._parser, httptools.HttpRequestParser):
            message.method = self._parser.get_method().decode()
        else:
            message.status = self._parser.get_status_code()
            self._ends_at_close = not {"content-length", "transfer-encoding"} & {*message.headers}
        if message.status // 100 != 2:
            self._sink = None
        if not self._sink:
            self._check(int(message.header("content-length") or 0), self._body_limit)

    def on_body(self, data: bytes) -> None:
        if not self._sink:
            self.message.body += data
            self._check(len(self.message.body), self._body_limit)
        elif not self._sink(data):
            self._state = State.ABANDONED
            raise _Finished

    def on_message_begin(self) -> None:
        if self._state is State.COMPLETE:
            raise _Finished

    def on_message_complete(self) -> None:
        self._state = State.COMPLETE

    def _check(self, size: int, limit: int) -> None:
        if size > limit:
            self._state = State.TOO_LARGE
            raise _Finished
