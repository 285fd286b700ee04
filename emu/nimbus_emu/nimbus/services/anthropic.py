"""Anthropic's Messages endpoint, and as much of Managed Agents as a sub-agent needs."""

import json
import re
from contextlib import suppress
from itertools import zip_longest
from typing import Any
from urllib.parse import parse_qs

from nimbus_emu.nimbus.services.provider import (
    Body,
    Context,
    Endpoint,
    Provider,
    check_model,
    check_parameters,
    check_tool_name,
    objects,
    text_of,
    tokens,
)
from nimbus_emu.nimbus.services.remote_jobs import RemoteJob
from nimbus_emu.nimbus.services.script import TURN_TOOL, Answer, Question
from nimbus_emu.nimbus.services.streams import messages_events
from nimbus_emu.services.ledger import Foreseen, Refusal
from nimbus_emu.wire.http import Call, Request, Response

_OPTIONAL = (
    *("system", "tools", "tool_choice", "temperature", "top_p", "top_k", "stop_sequences"),
    *("metadata", "thinking", "stream"),
)
_UNFORCEABLE = re.compile(r"claude-((opus|sonnet)-5-[5-9]|fable|mythos)")
_WITHOUT_TEMPERATURE = re.compile(r"claude-(opus-4-[7-9]|(opus|sonnet)-5|fable|mythos)")
_AGENTS_BETA = "managed-agents-2026-04-01"
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}
_ENDINGS = {"done": "end_turn", "cancelled": "end_turn", "failed": "retries_exhausted"}


def _blocks(message: Body, kind: str) -> list[Body]:
    content = message.get("content", [])
    blocks = [] if isinstance(content, str) else objects(content, "content")
    return [block for block in blocks if block.get("type") == kind]


def _tool_results(messages: list[Body]) -> list[str]:
    results = []
    for message, following in zip_longest(messages, messages[1:], fillvalue=Body()):
        answers = {str(each.get("tool_use_id")): each for each in _blocks(following, "tool_result")}
        for use in _blocks(message, "tool_use"):
            check_tool_name(use.get("name"))
            if not isinstance(use.get("input"), dict):
                raise Refusal(400, "tool_use.input: Input should be an object.")
            if not (answer := answers.pop(str(use.get("id")), None)):
                raise Refusal(400, f"No `tool_result` block follows `tool_use` {use.get('id')}.")
            results.append(text_of(answer.get("content")))
        if answers:
            raise Refusal(400, f"No `tool_use` block precedes `tool_result` {min(answers)}.")
    return results


def _object_of(arguments: str) -> Any:
    """This API cannot deliver malformed arguments."""
    with suppress(ValueError):
        return json.loads(arguments)
    return {}


class Anthropic(Provider):
    NAME, HOST, TURN_ENDPOINT = "anthropic", "api.anthropic.com", "messages"
    SECRET = "sk-ant-stand-in-0123456789abcdef"
    ENDPOINTS = ("provider", "messages", "environments", "agents", "sessions", "poll")

    def __init__(self, key: str, context: Context) -> None:
        super().__init__(key, context)
        self._made: dict[str, Body] = {}
        # Environments whose answer met a mishap, so that sound firmware may ask for them again.
        self._unconfirmed: set[str] = set()

    def _endpoints(self) -> dict[str, Endpoint]:
        return {
            "POST /v1/messages": self._respond,
            "POST /v1/environments": self._make_environment,
            "POST /v1/agents": self._make_agent,
            "POST /v1/sessions": self._open_session,
            "GET /v1/sessions/*": self._describe_session,
            "GET /v1/sessions/*/events": self._list_events,
            "POST /v1/sessions/*/events": self._take_events,
        }

    def _authorise(self, request: Request) -> None:
        headers = request.headers
        if headers.get("x-api-key") != self._key:
            super()._authorise(request)
        if headers.get("anthropic-version") not in ("2023-06-01", "2026-10-21"):
            raise Refusal(400, "anthropic-version: a known version is required")
        if request.path != "/v1/messages" and _AGENTS_BETA not in headers.get("anthropic-beta", ""):
            raise Refusal(400, f"anthropic-beta: this endpoint needs {_AGENTS_BETA}")

    def _error_of(self, refusal: Refusal) -> Body:
        error = {"type": _ERROR_TYPES.get(refusal.status, "api_error"), "message": str(refusal)}
        return {"type": "error", "error": error, "request_id": self._next_id("req")}

    def _question_of(self, body: Body) -> Question:
        check_parameters(body, ("model", "max_tokens", "messages"), _OPTIONAL)
        check_model(body, "claude-")
        if "temperature" in body and _WITHOUT_TEMPERATURE.match(body["model"]):
            raise Foreseen(400, "`temperature` is deprecated for this model.")
        if not 0 <= body.get("temperature", 0) <= 1:
            raise Refusal(400, "temperature: range: 0..1")
        messages = objects(body["messages"], "messages")
        said = [text_of(each.get("content")) for each in messages if each.get("role") == "user"]
        if not any(said):
            raise Refusal(400, "messages: a user message with text is required")
        prompt, text = text_of(body.get("system")), [*filter(None, said)][-1]
        question = Question(self.NAME, prompt, text, None, body, [], _tool_results(messages))
        choice = objects([body.get("tool_choice", {})], "tool_choice")[0]
        if choice.get("type") in ("tool", "any") and _UNFORCEABLE.match(body["model"]):
            problem = 'tool_choice: type "tool" and "any" are not supported for this model.'
            raise Foreseen(400, problem)
        for tool in objects(body.get("tools", []), "tools"):
            name, schema = check_tool_name(tool.get("name")), tool.get("input_schema")
            if not isinstance(schema, dict) or schema.get("type") != "object":
                raise Refusal(400, f"tools.{name}.input_schema.type: Input should be 'object'")
            if name == TURN_TOOL:
                question.schema, question.wants_call = schema, True
            elif choice.get("name") != TURN_TOOL:
                question.tools.append(name)
        return question

    def _respond(self, call: Call, body: Body) -> None:
        self._converse(call, self._question_of(body), self._message, messages_events)

    def _message(self, question: Question, answer: Answer) -> Response:
        # Thinking comes first, as it can in reality, so firmware that reads content[0] fails.
        content: list[Body] = [{"type": "thinking", "thinking": "", "signature": "stand-in"}]
        content += [{"type": "text", "text": answer.text}] * (answer.text is not None)
        for name, arguments in answer.calls:
            use = {"id": self._next_id("toolu"), "name": name, "input": _object_of(arguments)}
            content.append({"type": "tool_use", **use})
        reason = "max_tokens" if answer.is_cut_off else "tool_use" if answer.calls else "end_turn"
        used, made = tokens(question.prompt + question.input), tokens(str(answer))
        return Response.of(
            {
                "id": self._next_id("msg"),
                "type": "message",
                "role": "assistant",
                "model": question.body["model"],
                "content": content,
                "stop_reason": "refusal" if answer.is_refusal else reason,
                "stop_sequence": None,
                "usage": {"input_tokens": used, "output_tokens": made},
            }
        )

    def _make(self, prefix: str, kind: str, body: Body) -> Body:
        made = {**body, "id": self._next_id(prefix), "type": kind}
        self._made[made["id"]] = made
        return made

    def _make_environment(self, call: Call, body: Body) -> None:
        check_parameters(body, ["name"], ("config", "description", "metadata"))
        # Another device on the same account has taken the plain name.
        taken = {each["name"] for each in self._made.values() if each["type"] == "environment"}
        if self._context.is_current and body["name"] in {"nimbus", *taken}:
            refusal = Foreseen if body["name"] in self._unconfirmed else Refusal
            raise refusal(409, f"An environment named '{body['name']}' exists already.")
        if call.deliver:
            self._unconfirmed.add(body["name"])
        self._reply(call, lambda: self._make("env", "environment", body))

    def _make_agent(self, call: Call, body: Body) -> None:
        check_parameters(body, ("name", "model"), ("system", "tools", "description", "metadata"))
        check_model(body, "claude-", is_for_sub_agent=True)
        self._reply(call, lambda: self._make("agent", "agent", body))

    def _open_session(self, call: Call, body: Body) -> None:
        check_parameters(body, ("agent", "environment_id", "initial_events"), ("title", "metadata"))
        agent = self._made.get(str(body["agent"]))
        if not agent or str(body["environment_id"]) not in self._made:
            raise Foreseen(404, "The agent or the environment was not found.")
        brief = text_of(objects(body["initial_events"], "initial_events")[0].get("content"))
        request = {**body, "model": agent["model"]}
        question = Question(self.NAME, agent.get("system", ""), brief, None, request)
        start = self._context.jobs.start
        self._reply(call, lambda: {"id": start("sesn", question).id, "type": "session"})

    def _job_in(self, call: Call) -> RemoteJob:
        return self._context.jobs.find(call.request.path.split("/")[3])

    def _describe_session(self, call: Call, body: Body) -> None:
        job = self._job_in(call)
        usage = {"input_tokens": tokens(job.question.input), "output_tokens": tokens(job.result)}
        self._reply(call, lambda: {"id": job.id, "type": "session", "usage": usage})

    def _events_of(self, job: RemoteJob) -> list[Body]:
        state = self._context.jobs.state_of(job)
        texts = ["I am looking into it.", *[job.result] * (state == "done")]
        events: list[Body] = [{"type": "session.status_running"}]
        events += [
            {"type": "agent.message", "content": [{"type": "text", "text": t}]} for t in texts
        ]
        if state != "running":
            events.append({"type": "session.status_idle", "stop_reason": {"type": _ENDINGS[state]}})
        return [{"id": f"sevt_{number}", **event} for number, event in enumerate(events)]

    def _list_events(self, call: Call, body: Body) -> None:
        query = parse_qs(call.request.target.partition("?")[2])
        events = self._events_of(self._job_in(call))[:: -1 if query.get("order") == ["desc"] else 1]
        events = [each for each in events if each["type"] in query.get("types[]", [each["type"]])]
        self._reply(call, lambda: {"data": events, "next_page": None})

    def _take_events(self, call: Call, body: Body) -> None:
        job, events = self._job_in(call), objects(body.get("events"), "events")
        if any(event.get("type") != "user.interrupt" for event in events):
            raise Refusal(400, "This stand-in takes only user.interrupt.")
        job.is_cancelled = self._context.jobs.state_of(job) in ("running", "cancelled")
        self._reply(call, lambda: {"data": events})
