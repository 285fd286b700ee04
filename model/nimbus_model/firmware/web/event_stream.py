"""Server-sent events on their way from the turn task, which makes them, to the server's task."""

from nimbus_model.board.kernel import Signal
from nimbus_model.firmware.net.http_client import Cancellation
from nimbus_model.firmware.util import json


class EventStream:
    def __init__(self, server: Signal, turn_task: Signal) -> None:
        self._server = server
        self._unsent = b""
        self.has_begun = False
        self.cancellation = Cancellation(turn_task)

    def send(self, event: json.Object) -> None:
        self._unsent += b"data: " + json.dump(event) + b"\n\n"
        self.has_begun = True
        self._server.notify()

    def take(self) -> bytes:
        events, self._unsent = self._unsent, b""
        return events
