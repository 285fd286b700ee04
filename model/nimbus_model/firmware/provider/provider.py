"""Asks the providers in the owner's order, each within one deadline."""

import re
from collections.abc import Callable
from typing import NamedTuple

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
from nimbus_model.firmware.provider.custom import CUSTOM
from nimbus_model.firmware.provider.deltas import Deltas
from nimbus_model.firmware.provider.errors import cause_in, gist_of, is_lasting
from nimbus_model.firmware.provider.loose_turn import turn_in
from nimbus_model.firmware.provider.openai import OPENAI
from nimbus_model.firmware.provider.wire import ProviderAnswer, Question
from nimbus_model.firmware.store.embedding_config import DIMENSIONS, EmbeddingConfig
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
    return (result.status == 429 and not is_lasting(result)) or result.status >= 500


class _Refusals(NamedTuple):
    model: str
    force: bool = False
    temperature: bool = False


def _request_for(host: str, question: Question, refusals: _Refusals) -> HttpRequest:
    wire = _WIRES[host]
    body = {"model": refusals.model, **wire.write(question, refusals.force)}
    if question.temperature is not None and not refusals.temperature:
        body["temperature"] = json.printed(min(question.temperature, wire.highest_temperature))
    return HttpRequest.json(wire.path, body | ({"stream": True} if question.listening else {}))


def _maker_of(model: str) -> str:
    if model.startswith("ft:") or re.fullmatch("(gpt-|o[0-9])[^:]*", model):
        return "openai"
    return "anthropic" if re.fullmatch("claude-[^:]*", model) else "custom"


def read_answer(result: HttpResult, read: Callable[[json.Json], ProviderAnswer]) -> ProviderAnswer:
    if result.succeeded:
        return read(json.parse(result.body))
    return ProviderAnswer(
        result.describe(),
        is_verdict=result.failure is Failure.OUT_OF_MEMORY,
        is_lasting=is_lasting(result),
    )


class Provider:
    def __init__(
        self, board: Board, tls: Tls, settings: Settings, options: Options, breakers: Breakers
    ) -> None:
        self._breakers = breakers
        self._board, self._settings, self._options = board, settings, options
        self._arbiter = TlsArbiter(board, tls)
        self._second_slot = HttpConnection(board, tls)
        self._refusals: dict[str, _Refusals] = {}

    @property
    def turn_hosts(self) -> list[str]:
        return self.hosts(self._settings.get("orchHost"), self._settings.get("provPrio"))

    @property
    def has_key(self) -> bool:
        return bool(self.turn_hosts)

    @property
    def can_embed(self) -> bool:
        return self._settings.is_set_up(EmbeddingConfig.load(self._settings).host)

    @property
    def timeout_s(self) -> int:
        is_set = self._settings.get("provTimeout")
        return self._settings.number("provTimeout") if is_set else self._options.provider_timeout_s

    def hosts(self, *lists: str) -> list[str]:
        named = dict.fromkeys(map(trim, ",".join(lists).split(",")))
        return [host for host in named if host in _WIRES and self._settings.is_set_up(host)]

    def host_with(self, model: str) -> str:
        hosts = self.turn_hosts if model else []
        exact = (host for host in hosts if self._settings.of_host(host, "Model") == model)
        return next(exact, _maker_of(model) if _maker_of(model) in hosts else "")

    def deadline(self, from_now_ms: int = 0) -> Deadline:
        return Deadline(self._board.kernel, from_now_ms or self.timeout_s * 1000)

    def fetch(self, host: str, request: HttpRequest, deadline: Deadline) -> HttpResult:
        service = self._settings.service(host)
        return self._explained(host, self._arbiter.fetch(service, request, deadline))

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
            were_lasting = not answer.host or answer.is_lasting
            answer = self._ask_unless_off(host, "" if answer.host else question.model, question)
            answer.is_lasting &= were_lasting or answer.is_verdict
            if not answer.problem or answer.is_verdict:
                break
        return answer

    def ask_host(self, host: str, model: str, question: Question) -> ProviderAnswer:
        model = model or self._settings.of_host(host, "Model")
        base, until = self._settings.of_host(host, "Base"), self.deadline()
        known = self._refusals.get(base)
        refusals = known if known and known.model == model else _Refusals(model)
        answer = self._ask_once(host, question, refusals, until, is_patient=True)
        while gist_of(answer.problem) == "HTTP 400":
            is_blamed = question.temperature is not None and "temperature" in answer.problem.lower()
            if is_blamed and not refusals.temperature:
                refusals = refusals._replace(temperature=True)
                self._board.log("W", host, "HTTP 400, asking without a temperature")
            elif _WIRES[host].has_plain_form and question.wants_turn and not refusals.force:
                refusals = refusals._replace(force=True)
                self._board.log("W", host, "HTTP 400, asking more plainly")
            else:
                break
            answer = self._ask_once(host, question, refusals, until, is_patient=False)
        if not answer.problem and (refusals.force or refusals.temperature):
            self._refusals[base] = refusals
        if not (answer.problem or answer.has_content or (answer.calls and question.tools)):
            answer = ProviderAnswer("no text in the answer")
        if question.wants_turn and answer.has_content and (host == "custom" or refusals.force):
            answer.take_text(turn_in(answer.content.decode()))
        answer.host, answer.model = host, model
        return answer

    def embed(self, config: EmbeddingConfig, text: str, deadline: Deadline) -> ProviderAnswer:
        if not self._settings.is_set_up(config.host):
            return ProviderAnswer("no API key")
        if not self._breakers.allows("embeddings"):
            return ProviderAnswer(SWITCHED_OFF)
        body = {"model": config.model, "input": cap_utf8(text, _EMBED_INPUT_MAX)}
        size = {"dimensions": config.dimensions} if config.host == "openai" else {}
        request = HttpRequest.json("/v1/embeddings", {**body, **size, "encoding_format": "float"})
        slot = self._arbiter if self._options.tls_slots < 2 else self._second_slot

        def read(response: json.Json) -> ProviderAnswer:
            first = next(iter(json.items(response, "data")), None)
            vector = quantise(json.items(first, "embedding"))
            fits = len(vector) in ([config.dimensions] if config.dimensions else DIMENSIONS)
            return (
                ProviderAnswer(content=vector) if fits else ProviderAnswer("wrong embedding size")
            )

        result = slot.fetch(self._settings.service(config.host), request, deadline)
        answer = read_answer(self._explained(config.host, result), read)
        if not answer.is_verdict:
            self._breakers.note("embeddings", gist_of(answer.problem))
        return answer

    def _explained(self, host: str, result: HttpResult) -> HttpResult:
        if result.status >= 400:
            result.cause = cause_in(result.body, self._settings.of_host(host, "Key"))
        return result

    def _ask_once(
        self, host: str, question: Question, refusals: _Refusals, until: Deadline, is_patient: bool
    ) -> ProviderAnswer:
        request = _request_for(host, question, refusals)
        fetch = self.fetch_patiently if is_patient else self.fetch
        if not question.listening:
            return read_answer(fetch(host, request, until), _WIRES[host].read)
        deltas = Deltas(_WIRES[host], question.listening)
        request.sink, request.cancellation = deltas.take, question.listening.cancellation
        result = fetch(host, request, until)
        if result.failure in (Failure.CANCELLED, Failure.OUT_OF_MEMORY):
            return ProviderAnswer(result.describe(), is_verdict=True)
        return deltas.finish("" if result.succeeded else result.describe())

    def _ask_unless_off(self, host: str, model: str, question: Question) -> ProviderAnswer:
        if not self._breakers.allows(host):
            return ProviderAnswer(SWITCHED_OFF, host=host)
        answer = self.ask_host(host, model, question)
        is_as_set = not model and question.temperature is None
        if not answer.problem or (is_as_set and not answer.is_verdict):
            self._breakers.note(host, gist_of(answer.problem))
        return answer
