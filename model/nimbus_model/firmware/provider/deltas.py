"""Reads a provider's server-sent events as they arrive, and passes each piece of text on."""

from nimbus_model.firmware.provider.wire import INCOMPLETE, Listening, ProviderAnswer, Wire
from nimbus_model.firmware.util import json

_LINE_MAX = 256 * 1024
_ANSWER_MAX = 64 * 1024


class Deltas:
    def __init__(self, wire: Wire, listening: Listening) -> None:
        self._wire, self._listening = wire, listening
        self._pending = b""
        self._answer = ProviderAnswer()
        self._has_passed_on = False

    def take(self, data: bytes) -> bool:
        *lines, self._pending = (self._pending + data).split(b"\n")
        for line in lines:
            if not self._answer.problem and line.startswith(b"data:"):
                self._take_event(json.parse(line.removeprefix(b"data:")))
        if len(self._pending) > _LINE_MAX:
            self._answer.problem = "answer too large"
        return not self._answer.problem

    def finish(self, problem: str) -> ProviderAnswer:
        answer = self._answer
        if not answer.problem and not answer.has_content:
            answer.problem = problem or INCOMPLETE
        answer.is_verdict |= self._has_passed_on and bool(answer.problem)
        return answer

    def _take_event(self, event: json.Json) -> None:
        answer = self._answer
        if not (text := self._wire.read_event(event, answer)) or answer.problem:
            return
        answer.content += text.encode()
        if len(answer.content) > _ANSWER_MAX:
            answer.problem = "answer too large"
        else:
            self._has_passed_on = True
            self._listening.on_text(text)
