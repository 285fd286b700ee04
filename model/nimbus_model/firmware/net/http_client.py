"""Outgoing HTTP: one kept connection for Telegram, and one work slot for everything else."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

from nimbus_model.board.board import Board
from nimbus_model.board.kernel import Mutex, Signal
from nimbus_model.board.network import Socket
from nimbus_model.board.volume import Volume
from nimbus_model.firmware.net.http_reader import BodySink, HttpReader, State
from nimbus_model.firmware.net.stream import Deadline, Stream
from nimbus_model.firmware.net.tls import Tls, TlsError
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import clamp, parse_integer

_ANSWER_MAX = 256 * 1024
_CONNECT_ATTEMPTS = 3
_CONNECT_PAUSE_MS = 400
_SLOT_WAIT_MS = 10_000
_UPLOAD_CHUNK = 8 * 1024
_RETRY_AFTER_MAX_S = 3600
NO_LIMIT_MS = 2**31 - 1


class Service(NamedTuple):
    base_url: str
    dial: str
    ca_pem: str
    headers: str
    prefix_has_version: bool = False


class StoredFile(NamedTuple):
    volume: Volume
    path: str
    size: int


@dataclass
class Cancellation:
    signal: Signal
    is_raised: bool = False

    def call_off(self) -> None:
        self.is_raised = True
        self.signal.notify()


@dataclass
class HttpRequest:
    method: str
    path: str
    content_type: str = ""
    body: bytes = b""
    file: StoredFile | None = None
    ending: bytes = b""
    headers: str = ""
    sink: BodySink | None = None
    cancellation: Cancellation | None = None

    @property
    def is_cancelled(self) -> bool:
        return bool(self.cancellation and self.cancellation.is_raised)

    @classmethod
    def json(cls, path: str, body: json.Object) -> Self:
        return cls("POST", path, "application/json", json.dump(body))

    def head(self, service: Service, url: "_Url") -> bytes:
        path = self.path
        if url.prefix and service.prefix_has_version and path.startswith("/v1/"):
            path = path[3:]
        head = f"{self.method} {url.prefix}{path} HTTP/1.1\r\nHost: {url.authority}\r\n"
        head += service.headers + self.headers
        if self.content_type:
            head += f"Content-Type: {self.content_type}\r\n"
        if self.method != "GET":
            length = len(self.body) + (self.file.size if self.file else 0) + len(self.ending)
            head += f"Content-Length: {length}\r\n"
        return f"{head}\r\n".encode()


class Failure(StrEnum):
    UNREACHABLE = "no connection"
    TLS = "TLS failed"
    OUT_OF_MEMORY = "out of memory"
    TIMEOUT = "timed out"
    BAD_ANSWER = "broken answer"
    TOO_LARGE = "answer too large"
    BUSY = "TLS slot busy"
    ABANDONED = "answer could not be kept"
    UNREADABLE = "file could not be read"
    CANCELLED = "the client has left"


_FAILURES = {
    State.COMPLETE: None,
    State.READING: Failure.TIMEOUT,
    State.TOO_LARGE: Failure.TOO_LARGE,
    State.ABANDONED: Failure.ABANDONED,
}


@dataclass
class HttpResult:
    failure: Failure | None
    status: int = 0
    body: bytes = b""
    retry_after_ms: int = 0
    cause: str = ""

    @property
    def succeeded(self) -> bool:
        return not self.failure and self.status // 100 == 2

    def describe(self) -> str:
        return self.failure or f"HTTP {self.status}{self.cause and f': {self.cause}'}"


class _Url:
    def __init__(self, text: str) -> None:
        self.secure = not text.startswith("http://")
        self.authority, slash, path = text.split("://", 1)[-1].partition("/")
        self.prefix = (slash + path).removesuffix("/")
        self.host = self.authority.partition(":")[0]


class HttpConnection:
    def __init__(self, board: Board, tls: Tls) -> None:
        self._board, self._tls = board, tls
        self._stream: Stream | None = None
        self._reader: HttpReader | None = None
        self._deadline = Deadline(board.kernel)

    @property
    def awaits_answer(self) -> bool:
        return self._reader is not None

    def send(self, service: Service, request: HttpRequest, deadline: Deadline) -> Failure | None:
        if self.awaits_answer:
            self.close()
        self._deadline = deadline
        url = _Url(service.base_url)
        failure = (
            (None if self._stream else self._open(service, url))
            or self._write(request.head(service, url) + request.body)
            or (self._write_file(request.file) if request.file else None)
            or self._write(request.ending)
        )
        if failure:
            self.close()
        else:
            self._reader = HttpReader(False, _ANSWER_MAX, request.sink)
        return failure

    def poll(self) -> HttpResult | None:
        assert self._reader
        assert self._stream
        state, answer = self._reader.pump(self._stream), self._reader.message
        if state is State.READING and not self._deadline.passed:
            return None
        self._reader = None
        if state is not State.COMPLETE or not answer.keep_alive:
            self.close()
        pause_s = clamp(parse_integer(answer.header("retry-after")) or 0, 0, _RETRY_AFTER_MAX_S)
        failure = _FAILURES.get(state, Failure.BAD_ANSWER)
        return HttpResult(failure, answer.status, answer.body, pause_s * 1000)

    def wait(self, other: Signal | None = None, limit_ms: int = NO_LIMIT_MS) -> None:
        assert self._stream
        signal = other or Signal(self._board.kernel)
        signal.wait(min(limit_ms, self._deadline.left_ms), self._stream.is_readable)

    def fetch(self, service: Service, request: HttpRequest, deadline: Deadline) -> HttpResult:
        if request.is_cancelled:
            return HttpResult(Failure.CANCELLED)
        if failure := self.send(service, request, deadline):
            return HttpResult(failure)
        while not request.is_cancelled:
            if result := self.poll():
                return result
            self.wait(request.cancellation.signal if request.cancellation else None)
        self.close()
        return HttpResult(Failure.CANCELLED)

    def close(self) -> None:
        if self._stream:
            self._stream.close()
        self._stream = self._reader = None

    def _write(self, data: bytes) -> Failure | None:
        if not data or (self._stream and self._stream.write(data)):
            return None
        return Failure.TIMEOUT if self._deadline.passed else Failure.BAD_ANSWER

    def _write_file(self, file: StoredFile) -> Failure | None:
        for at in range(0, file.size, _UPLOAD_CHUNK):
            chunk = file.volume.read(file.path, at, min(_UPLOAD_CHUNK, file.size - at))
            if failure := Failure.UNREADABLE if chunk is None else self._write(chunk):
                return failure
        return None

    def _open(self, service: Service, url: _Url) -> Failure | None:
        address = service.dial or url.authority
        socket = self._dial(address if ":" in address else f"{address}:{443 if url.secure else 80}")
        if not socket:
            self._board.log("E", "http", f"{url.host}: no connection")
            return Failure.UNREACHABLE
        try:
            secure = url.secure
            self._stream = (
                self._tls.start(socket, url.host, service.ca_pem, self._deadline)
                if secure
                else socket
            )
        except TlsError as error:
            return Failure.OUT_OF_MEMORY if error.out_of_memory else Failure.TLS
        return None

    def _dial(self, address: str) -> Socket | None:
        for attempt in range(1, _CONNECT_ATTEMPTS + 1):
            if socket := self._board.network.connect(address):
                if socket.server.answers_connect:
                    return socket
                self._board.kernel.sleep_ms(self._deadline.left_ms)
                socket.close()
            if attempt == _CONNECT_ATTEMPTS or self._deadline.passed:
                break
            self._board.kernel.sleep_ms(_CONNECT_PAUSE_MS)
        return None


class TlsArbiter:
    def __init__(self, board: Board, tls: Tls) -> None:
        self._board, self._tls = board, tls
        self._work_slot = Mutex(board.kernel)

    def fetch(self, service: Service, request: HttpRequest, deadline: Deadline) -> HttpResult:
        if not self._work_slot.acquire(_SLOT_WAIT_MS):
            return HttpResult(Failure.BUSY)
        connection = HttpConnection(self._board, self._tls)
        result = connection.fetch(service, request, deadline)
        connection.close()
        self._work_slot.release()
        return result
