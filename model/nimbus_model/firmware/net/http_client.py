"""Outgoing HTTP: one kept connection for Telegram, and one work slot for everything else."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from nimbus_model.board.board import Board
from nimbus_model.board.kernel import Mutex, Signal
from nimbus_model.board.network import Socket
from nimbus_model.firmware.net.http_reader import HttpReader, State
from nimbus_model.firmware.net.stream import Deadline, Stream
from nimbus_model.firmware.net.tls import Tls, TlsError

_ANSWER_MAX = 256 * 1024
_CONNECT_ATTEMPTS = 3
_CONNECT_PAUSE_MS = 400
_SLOT_WAIT_MS = 10_000


class Service(NamedTuple):
    base_url: str
    dial: str
    ca_pem: str
    bearer_token: str


class Failure(StrEnum):
    UNREACHABLE = "no connection"
    TLS = "TLS failed"
    OUT_OF_MEMORY = "out of memory"
    TIMEOUT = "timed out"
    BAD_ANSWER = "broken answer"
    TOO_LARGE = "answer too large"
    BUSY = "TLS slot busy"


_FAILURES = {
    State.COMPLETE: None,
    State.READING: Failure.TIMEOUT,
    State.TOO_LARGE: Failure.TOO_LARGE,
}


@dataclass
class HttpResult:
    failure: Failure | None
    status: int = 0
    body: bytes = b""

    @property
    def succeeded(self) -> bool:
        return not self.failure and self.status // 100 == 2

    def describe(self) -> str:
        return self.failure or f"HTTP {self.status}"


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

    def post(self, service: Service, path: str, body: bytes, deadline: Deadline) -> Failure | None:
        if self.awaits_answer:
            self.close()
        self._deadline = deadline
        url = _Url(service.base_url)
        head = f"POST {url.prefix}{path} HTTP/1.1\r\nHost: {url.authority}\r\n"
        if service.bearer_token:
            head += f"Authorization: Bearer {service.bearer_token}\r\n"
        head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        if not self._stream and (failure := self._open(service, url)):
            return failure
        if not self._stream or not self._stream.write(head.encode() + body):
            self.close()
            return Failure.TIMEOUT if deadline.passed else Failure.BAD_ANSWER
        self._reader = HttpReader(is_request=False, body_limit=_ANSWER_MAX)
        return None

    def poll(self) -> HttpResult | None:
        assert self._reader
        assert self._stream
        state, answer = self._reader.pump(self._stream), self._reader.message
        if state is State.READING and not self._deadline.passed:
            return None
        self._reader = None
        if state is not State.COMPLETE or not answer.keep_alive:
            self.close()
        return HttpResult(_FAILURES.get(state, Failure.BAD_ANSWER), answer.status, answer.body)

    def wait(self, other: Signal | None = None) -> None:
        assert self._stream
        signal = other or Signal(self._board.kernel)
        signal.wait(self._deadline.left_ms, self._stream.is_readable)

    def finish(self) -> HttpResult:
        while not (result := self.poll()):
            self.wait()
        return result

    def close(self) -> None:
        if self._stream:
            self._stream.close()
        self._stream = self._reader = None

    def _open(self, service: Service, url: _Url) -> Failure | None:
        socket = self._dial(service.dial or url.authority)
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

    def fetch(self, service: Service, path: str, body: bytes, deadline: Deadline) -> HttpResult:
        if not self._work_slot.acquire(_SLOT_WAIT_MS):
            return HttpResult(Failure.BUSY)
        connection = HttpConnection(self._board, self._tls)
        failure = connection.post(service, path, body, deadline)
        result = HttpResult(failure) if failure else connection.finish()
        connection.close()
        self._work_slot.release()
        return result
