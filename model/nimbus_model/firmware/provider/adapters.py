"""How each provider runs a sub-agent."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from nimbus_model.firmware.net.http_client import Failure, HttpRequest, HttpResult
from nimbus_model.firmware.provider.anthropic import text_of_blocks
from nimbus_model.firmware.provider.errors import gist_of
from nimbus_model.firmware.provider.openai import OPENAI
from nimbus_model.firmware.provider.provider import Provider, read_answer
from nimbus_model.firmware.provider.wire import ProviderAnswer, Question, answer_of
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import prompt_text
from nimbus_model.firmware.util.text import is_url_safe

_REQUEST_TIMEOUT_MS = 20_000
_ID_MAX = 128
_AGENTS_BETA = "anthropic-beta: managed-agents-2026-04-01\r\n"
_NEWEST_EVENTS = (
    "/events?order=desc&limit=4&types%5B%5D=agent.message&types%5B%5D=session.status_idle"
    "&types%5B%5D=session.status_terminated"
)
_FORGOTTEN = "the provider no longer knows it"
_NO_TEXT = "no text in the answer"


@dataclass
class Progress:
    state: Literal["running", "finished", "unknown"]
    answer: ProviderAnswer = field(default_factory=ProviderAnswer)
    remote: str = ""


def _read_id(response: json.Json) -> ProviderAnswer:
    name = json.text(response, "id")
    is_usable = len(name) <= _ID_MAX and is_url_safe(name)
    return answer_of(name) if is_usable else ProviderAnswer("no usable id")


def _started(name: ProviderAnswer) -> Progress:
    if name.problem:
        return Progress("unknown", name)
    return Progress("running", remote=name.content.decode())


def _polled(result: HttpResult, read: Callable[[json.Json], ProviderAnswer]) -> Progress:
    if result.status == 404:
        return Progress("finished", ProviderAnswer(_FORGOTTEN))
    if not result.succeeded:
        is_final = result.failure is Failure.TOO_LARGE
        return Progress("finished" if is_final else "unknown", ProviderAnswer(result.describe()))
    if not isinstance(response := json.parse(result.body), dict):
        return Progress("unknown", ProviderAnswer("unreadable answer"))
    answer = read(response)
    return Progress("finished" if answer.problem or answer.has_content else "running", answer)


class Adapter:
    """A custom host answers in one call, so nothing is left to poll or cancel."""

    host, headers = "custom", ""

    def __init__(self, provider: Provider, settings: Settings) -> None:
        self._provider, self._settings = provider, settings

    @staticmethod
    def of(host: str, provider: Provider, settings: Settings) -> "Adapter":
        return {"openai": _OpenAi, "anthropic": _Anthropic}.get(host, Adapter)(provider, settings)

    def start(self, model: str, brief: str) -> Progress:
        question = Question(False, prompt_text("sub_agent"), brief)
        answer = self._provider.ask_host(self.host, model, question)
        return Progress(
            "unknown" if answer.problem and not answer.is_verdict else "finished", answer
        )

    def poll(self, remote: str) -> Progress:
        return Progress("finished", ProviderAnswer(_FORGOTTEN))

    def cancel(self, remote: str) -> None:
        pass

    def _fetch(self, request: HttpRequest, is_patient: bool = False) -> HttpResult:
        provider = self._provider
        fetch = provider.fetch_patiently if is_patient else provider.fetch
        deadline = provider.deadline(_REQUEST_TIMEOUT_MS)
        return fetch(self.host, replace(request, headers=self.headers), deadline)

    def _create(self, path: str, body: json.Object) -> ProviderAnswer:
        return read_answer(self._fetch(HttpRequest.json(path, body), is_patient=True), _read_id)


def _read_response(response: json.Json) -> ProviderAnswer:
    if json.text(response, "status") in ("queued", "in_progress"):
        return ProviderAnswer()
    answer = OPENAI.read(response)
    return answer if answer.problem or answer.has_content else ProviderAnswer(_NO_TEXT)


class _OpenAi(Adapter):
    host = "openai"

    def start(self, model: str, brief: str) -> Progress:
        task = {"model": model, "instructions": prompt_text("sub_agent"), "input": brief}
        manner = {"background": True, "store": True, "tools": [{"type": "web_search"}]}
        return _started(self._create("/v1/responses", {**task, **manner}))

    def poll(self, remote: str) -> Progress:
        return _polled(self._fetch(HttpRequest("GET", f"/v1/responses/{remote}")), _read_response)

    def cancel(self, remote: str) -> None:
        self._fetch(HttpRequest("POST", f"/v1/responses/{remote}/cancel"))


def _read_events(response: json.Json) -> ProviderAnswer:
    events = json.items(response, "data")
    if not events or not json.text(events[0], "type").startswith("session."):
        return ProviderAnswer()
    if json.text(events[0], "stop_reason", "type") != "end_turn":
        return ProviderAnswer("incomplete answer")
    for event in events:
        if json.text(event, "type") == "agent.message":
            return answer_of(text_of_blocks(json.items(event, "content")))
    return ProviderAnswer(_NO_TEXT)


class _Anthropic(Adapter):
    host, headers = "anthropic", _AGENTS_BETA

    def start(self, model: str, brief: str) -> Progress:
        session = self._open_session(model, brief)
        if gist_of(session.problem) == "HTTP 409":
            session = self._open_session(model, brief)
        kept = ("antEnvironment", "antAgent")
        if gist_of(session.problem) == "HTTP 404" and all(
            self._settings.set(name, "") for name in kept
        ):
            session = self._open_session(model, brief)
        return _started(session)

    def poll(self, remote: str) -> Progress:
        request = HttpRequest("GET", f"/v1/sessions/{remote}{_NEWEST_EVENTS}")
        progress = _polled(self._fetch(request), _read_events)
        if progress.answer.has_content:
            session = json.parse(self._fetch(HttpRequest("GET", f"/v1/sessions/{remote}")).body)
            progress.answer.take_usage(session, "input_tokens", "output_tokens")
        return progress

    def cancel(self, remote: str) -> None:
        body = {"events": [{"type": "user.interrupt"}]}
        self._fetch(HttpRequest.json(f"/v1/sessions/{remote}/events", body))

    def _kept_id(
        self, setting: str, purpose: str, path: str, body: Callable[[], json.Object]
    ) -> ProviderAnswer:
        name, _, made_for = self._settings.get(setting).partition(" ")
        if made_for == purpose:
            return answer_of(name)
        answer = self._create(path, body())
        if not answer.problem:
            self._settings.set(setting, f"{answer.content.decode()} {purpose}")
        return answer

    def _new_environment(self) -> json.Object:
        own = f"{self._settings.get('webTok')}{self._settings.take_number('nextEnvironment')}"
        return {"name": f"nimbus-{hashlib.sha1(own.encode()).hexdigest()[:12]}"}

    def _open_session(self, model: str, brief: str) -> ProviderAnswer:
        environment = self._kept_id(
            "antEnvironment", "nimbus", "/v1/environments", self._new_environment
        )
        if environment.problem:
            return environment
        tools = [{"type": "agent_toolset_20260401"}]
        body = {
            "name": "nimbus",
            "model": model,
            "system": prompt_text("sub_agent"),
            "tools": tools,
        }
        agent = self._kept_id("antAgent", model, "/v1/agents", lambda: body)
        if agent.problem:
            return agent
        event = {"type": "user.message", "content": [{"type": "text", "text": brief}]}
        ids = {"agent": agent.content.decode(), "environment_id": environment.content.decode()}
        return self._create("/v1/sessions", {**ids, "initial_events": [event]})
