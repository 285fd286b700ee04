"""Asks the providers in the owner's order, each within one deadline."""

from collections.abc import Callable

from nimbus_model.board.board import Board
from nimbus_model.firmware.health.breakers import SWITCHED_OFF, Breakers
from nimbus_model.firmware.net.http_client import (
    Failure,
    HttpConnection,
    HttpRequest,
    HttpResult,
    TlsArbiter,
)
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.net.tls import Tls
from nimbus_model.firmware.provider.anthropic import ANTHROPIC
from nimbus_model.firmware.provider.custom import CUSTOM, without_fence
from nimbus_model.firmware.provider.deltas import Deltas
from nimbus_model.firmware.provider.openai import OPENAI
from nimbus_model.firmware.provider.wire import Listening, ProviderAnswer, Question
from nimbus_model.firmware.store.embedding_config import EmbeddingConfig
from nimbus_model.firmware.store.fact import quantise
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import cap_utf8, trim

EMBED_TIMEOUT_MS = 20_000
_RETRY_PAUSE_MS = 1000
_RETRY_PAUSE_MAX_MS = 20_000
_EMBED_INPUT_MAX = 8000
_WIRES = {"openai": OPENAI, "anthropic": ANTHROPIC, "custom": CUSTOM}


def _is_worth_retrying(result: HttpResult) -> bool:
    if result.failure:
        return result.failure is Failure.BAD_ANSWER
    return result.status == 429 or result.status >= 500


def _request_for(host: str, model: str, question: Question, is_plain: bool = False) -> HttpRequest:
    body = {"model": model, **_WIRES[host].write(question, is_plain)}
    return HttpRequest.json(
        _WIRES[host].path, body | ({"stream": True} if question.listening else {})
    )


def read_answer(result: HttpResult, read: Callable[[json.Json], ProviderAnswer]) -> ProviderAnswer:
    if result.succeeded:
        return read(json.parse(result.body))
    return ProviderAnswer(result.describe(), is_verdict=result.failure is Failure.OUT_OF_MEMORY)


class Provider:
    def __init__(
        self, board: Board, tls: Tls, settings: Settings, options: Options, breakers: Breakers
    ) -> None:
        self._breakers = breakers
        self._board, self._settings, self._options = board, settings, options
        self._arbiter = TlsArbiter(board, tls)
        self._second_slot = HttpConnection(board, tls)

    @property
    def turn_hosts(self) -> list[str]:
        return self.hosts(self._settings.get("orchHost"), self._settings.get("provPrio"))

    @property
    def has_key(self) -> bool:
        return bool(self.turn_hosts)

    @property
    def can_embed(self) -> bool:
        return self._settings.is_set_up("openai")

    def hosts(self, *lists: str) -> list[str]:
        named = dict.fromkeys(map(trim, ",".join(lists).split(",")))
        return [host for host in named if host in _WIRES and self._settings.is_set_up(host)]

    def deadline(self, from_now_ms: int = 0) -> Deadline:
        return Deadline(self._board.kernel, from_now_ms or self._options.provider_timeout_s * 1000)

    def fetch(self, host: str, request: HttpRequest, deadline: Deadline) -> HttpResult:
        return self._arbiter.fetch(self._settings.service(host), request, deadline)

    def fetch_patiently(self, host: str, request: HttpRequest, deadline: Deadline) -> HttpResult:
        result = self.fetch(host, request, deadline)
        if request.sink and result.status // 100 == 2:
            return result
        pause = max(_RETRY_PAUSE_MS, result.retry_after_ms)
        if not _is_worth_retrying(result) or pause > min(_RETRY_PAUSE_MAX_MS, deadline.left_ms - 1):
            return result
        self._board.log("W", host, f"{result.describe()}, trying once more")
        self._board.kernel.sleep_ms(pause)
        return self.fetch(host, request, deadline)

    def ask(self, question: Question) -> ProviderAnswer:
        answer, setting = ProviderAnswer("no API key"), self._settings.get
        for host in self.hosts(question.host, setting("orchHost"), setting("provPrio")):
            if answer.host:
                failure = f"{answer.host}: {answer.problem}"
                self._board.log("W", "provider", f"{failure}, failing over to {host}")
            answer = self._ask_unless_off(host, "" if answer.host else question.model, question)
            if not answer.problem or answer.is_verdict:
                break
        return answer

    def ask_host(self, host: str, model: str, question: Question) -> ProviderAnswer:
        model = model or self._settings.of_host(host, "Model")
        if question.listening:
            answer = self._ask_in_pieces(host, model, question, question.listening)
        else:
            answer = self._ask_whole(host, model, question)
        if not (answer.problem or answer.has_content or (answer.calls and question.tools)):
            answer = ProviderAnswer("no text in the answer")
        if host == "custom" and question.wants_turn and answer.has_content:
            answer.take_text(without_fence(answer.content.decode()))
        answer.host, answer.model = host, model
        return answer

    def embed(self, config: EmbeddingConfig, text: str, deadline: Deadline) -> ProviderAnswer:
        if not self.can_embed:
            return ProviderAnswer("no API key")
        if not self._breakers.allows("embeddings"):
            return ProviderAnswer(SWITCHED_OFF)
        body = {"model": config.model, "input": cap_utf8(text, _EMBED_INPUT_MAX)}
        request = HttpRequest.json(
            "/v1/embeddings", {**body, "dimensions": config.dimensions, "encoding_format": "float"}
        )
        slot = self._arbiter if self._options.tls_slots < 2 else self._second_slot

        def read(response: json.Json) -> ProviderAnswer:
            first = next(iter(json.items(response, "data")), None)
            vector = quantise(json.items(first, "embedding"))
            fits = len(vector) == config.dimensions
            return (
                ProviderAnswer(content=vector) if fits else ProviderAnswer("wrong embedding size")
            )

        answer = read_answer(slot.fetch(self._settings.service("openai"), request, deadline), read)
        if not answer.is_verdict:
            self._breakers.note("embeddings", answer.problem)
        return answer

    def _ask_whole(self, host: str, model: str, question: Question) -> ProviderAnswer:
        wire, until = _WIRES[host], self.deadline()
        result = self.fetch_patiently(host, _request_for(host, model, question), until)
        if result.status == 400 and wire.has_plain_form and question.wants_turn:
            self._board.log("W", host, "HTTP 400, asking more plainly")
            result = self.fetch(host, _request_for(host, model, question, is_plain=True), until)
        return read_answer(result, wire.read)

    def _ask_in_pieces(
        self, host: str, model: str, question: Question, listening: Listening
    ) -> ProviderAnswer:
        deltas, request = Deltas(_WIRES[host], listening), _request_for(host, model, question)
        request.sink, request.cancellation = deltas.take, listening.cancellation
        result = self.fetch_patiently(host, request, self.deadline())
        if result.failure in (Failure.CANCELLED, Failure.OUT_OF_MEMORY):
            return ProviderAnswer(result.describe(), is_verdict=True)
        return deltas.finish("" if result.succeeded else result.describe())

    def _ask_unless_off(self, host: str, model: str, question: Question) -> ProviderAnswer:
        if not self._breakers.allows(host):
            return ProviderAnswer(SWITCHED_OFF, host=host)
        answer = self.ask_host(host, model, question)
        is_as_set = not model and question.temperature is None
        if not answer.problem or (is_as_set and not answer.is_verdict):
            self._breakers.note(host, answer.problem)
        return answer
