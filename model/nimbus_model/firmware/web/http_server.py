"""A small HTTP/1.1 server: one task, a few connections, one request on each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NoReturn

from nimbus_model.board.board import Board
from nimbus_model.board.kernel import Signal
from nimbus_model.firmware.agent.inbox import Inbox
from nimbus_model.firmware.net.http_reader import HttpMessage, HttpReader, State
from nimbus_model.firmware.net.stream import Deadline, Stream
from nimbus_model.firmware.util.assets import limit
from nimbus_model.firmware.web.event_stream import EventStream
from nimbus_model.firmware.web.request import Response

_CLIENTS_MAX = 4
_BODY_MAX = limit("http_body")
_TRANSFER_TIMEOUT_MS = 5000
_TURN_TASK_WAIT_MS = 30_000
_IDLE_MS = 3_600_000
_REASONS = {
    200: "OK",
    202: "Accepted",
    400: "Bad Request",
    401: "Unauthorized",
    403: "Forbidden",
    404: "Not Found",
    405: "Method Not Allowed",
    408: "Request Timeout",
    409: "Conflict",
    413: "Content Too Large",
    502: "Bad Gateway",
    503: "Service Unavailable",
}
_LAST_HEADERS = (
    "X-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\n"
    "Cache-Control: no-store\r\nConnection: close\r\n\r\n"
)
_STREAM_HEAD = f"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n{_LAST_HEADERS}".encode()
_REFUSALS = {
    State.READING: Response.error(408, "the request stalled"),
    State.TOO_LARGE: Response.error(413, "the request is too large"),
}


class Caller(Enum):
    SERVER_TASK = auto()
    TURN_TASK = auto()


# Returning None on the server's task has the request handled again on the turn task.
Handler = Callable[[HttpMessage, Caller], Response | None]


class _Phase(Enum):
    READING = auto()
    WAITING = auto()
    STREAMING = auto()
    DRAINING = auto()
    FINISHED = auto()


@dataclass
class _Client:
    stream: Stream
    deadline: Deadline
    reader: HttpReader = field(default_factory=lambda: HttpReader(True, _BODY_MAX))
    phase: _Phase = _Phase.READING
    job: Callable[[], None] | None = None
    response: Response | None = None
    events: EventStream | None = None
    has_head: bool = False
    is_invited: bool = False


class HttpServer:
    def __init__(self, board: Board, inbox: Inbox, handler: Handler) -> None:
        self._board, self._inbox, self._handler = board, inbox, handler
        self._clients: list[_Client] = []
        self._answered = Signal(board.kernel)

    def run(self) -> NoReturn:
        while True:
            while len(self._clients) < _CLIENTS_MAX and (stream := self._board.network.accept()):
                self._clients.append(_Client(stream, self._after(_TRANSFER_TIMEOUT_MS)))
            before = len(self._clients)
            for client in self._clients.copy():
                self._advance(client)
                if client.phase is _Phase.FINISHED:
                    client.stream.close()
                    self._clients.remove(client)
            if len(self._clients) == before:
                timeouts = (client.deadline.left_ms for client in self._clients)
                self._answered.wait(min(timeouts, default=_IDLE_MS), self._has_input)

    def _after(self, duration_ms: int) -> Deadline:
        return Deadline(self._board.kernel, duration_ms)

    def _has_input(self) -> bool:
        if self._board.network.backlog and len(self._clients) < _CLIENTS_MAX:
            return True
        return bool(self._clients) and any(
            client.phase is not _Phase.WAITING and client.stream.is_readable()
            for client in self._clients
        )

    def _advance(self, client: _Client) -> None:
        if client.phase is _Phase.READING:
            self._read_request(client)
        if client.phase is _Phase.WAITING:
            self._await_turn_task(client)
        if client.phase is _Phase.STREAMING and client.events:
            self._forward_events(client, client.events)
        if client.phase is _Phase.DRAINING:
            client.stream.read()
            if client.stream.read() is None or client.deadline.passed:
                client.phase = _Phase.FINISHED

    def _invite_body(self, client: _Client) -> None:
        message = client.reader.message
        # The method is known once the headers are complete.
        is_waiting = message.method and message.header("expect").lower() == "100-continue"
        if is_waiting and not client.is_invited:
            client.stream.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            client.is_invited, client.deadline = True, self._after(_TRANSFER_TIMEOUT_MS)

    def _read_request(self, client: _Client) -> None:
        state = client.reader.pump(client.stream)
        if state is State.READING and not client.deadline.passed:
            self._invite_body(client)
            return
        if state is not State.COMPLETE:
            self._respond(client, _REFUSALS.get(state, Response.error(400, "malformed HTTP")))
            if state is not State.READING:
                client.phase, client.deadline = _Phase.DRAINING, self._after(_TRANSFER_TIMEOUT_MS)
        elif response := self._handler(client.reader.message, Caller.SERVER_TASK):
            self._respond(client, response)
        else:
            self._defer(client)

    def _defer(self, client: _Client) -> None:
        def job() -> None:
            response = self._handler(client.reader.message, Caller.TURN_TASK)
            if response and response.produce:
                client.events = EventStream(self._answered, self._inbox.arrived)
                self._answered.notify()
                response = response.produce(client.events)
            client.response = response
            self._answered.notify()

        client.job = job
        waiting = sum(other.phase in (_Phase.WAITING, _Phase.STREAMING) for other in self._clients)
        if waiting == _CLIENTS_MAX - 1 or not self._inbox.push(job):
            self._respond(client, Response.error(503, "busy"))
        else:
            client.phase, client.deadline = _Phase.WAITING, self._after(_TURN_TASK_WAIT_MS)

    def _await_turn_task(self, client: _Client) -> None:
        if client.events:
            client.phase = _Phase.STREAMING
        elif client.response:
            self._respond(client, client.response)
        elif client.deadline.passed and not self._inbox.withdraw(client.job):
            client.deadline = self._after(_TURN_TASK_WAIT_MS)
        elif client.deadline.passed:
            self._respond(client, Response.error(503, "busy"))

    def _forward_events(self, client: _Client, events: EventStream) -> None:
        if client.response and not events.has_begun:
            self._respond(client, client.response)
            return
        client.deadline, is_there = self._after(_TRANSFER_TIMEOUT_MS), True
        if data := events.take():
            is_there = client.stream.write(data if client.has_head else _STREAM_HEAD + data)
            client.has_head = True
        if client.response:
            client.phase = _Phase.FINISHED
        elif not is_there or client.stream.read() is None:
            events.cancellation.call_off()
            client.phase = _Phase.FINISHED

    def _respond(self, client: _Client, response: Response) -> None:
        head = (
            f"HTTP/1.1 {response.status} {_REASONS.get(response.status, 'Error')}\r\n"
            f"Content-Type: {response.content_type}\r\nContent-Length: {len(response.body)}\r\n"
        )
        client.stream.write((head + _LAST_HEADERS).encode() + response.body)
        client.phase = _Phase.FINISHED
