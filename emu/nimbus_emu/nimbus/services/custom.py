"""Chat Completions and embeddings. Its model `plain` behaves as small local servers do."""

import json
from contextlib import suppress
from functools import partial

from nimbus_emu.nimbus.services.openai_requests import checked_schema, take_functions
from nimbus_emu.nimbus.services.provider import (
    Body,
    Endpoint,
    Provider,
    check_parameters,
    objects,
    text_of,
    tokens,
)
from nimbus_emu.nimbus.services.remote_jobs import BRIEF_MARKER
from nimbus_emu.nimbus.services.script import Answer, Question
from nimbus_emu.nimbus.services.streams import completions_events
from nimbus_emu.services.ledger import Foreseen, Refusal
from nimbus_emu.wire.http import Call, Request, Response

MODEL = "local"
# It has no certificate for this name, so a request to it came over plain HTTP.
_LAN_HOST = "llm.lan"
_PLAIN_MODEL = "plain"
_OPTIONAL = (
    *("response_format", "tools", "tool_choice", "temperature", "top_p", "max_tokens"),
    *("max_completion_tokens", "stream", "stream_options"),
)


def _tool_results(messages: list[Body]) -> list[str]:
    results = {
        str(each.get("tool_call_id")): each for each in messages if each.get("role") == "tool"
    }
    calls = (
        call for each in messages for call in objects(each.get("tool_calls", []), "tool_calls")
    )
    if odd := {str(call.get("id")) for call in calls} ^ results.keys():
        raise Refusal(400, f"The tool call {min(odd)} and its tool message must both be there.")
    return [text_of(result.get("content")) for result in results.values()]


def _schema_in_prompt(prompt: str) -> Body | None:
    with suppress(ValueError):
        if isinstance(schema := json.loads(prompt.rpartition("\n")[2]), dict):
            return schema
    return None


class Custom(Provider):
    NAME, HOST, TURN_ENDPOINT = "custom", "llm.example", "completions"
    SECRET = "custom-stand-in-0123456789abcdef"
    ENDPOINTS = ("provider", "completions", "embeddings")
    DELAYABLE, HAS_SHUTDOWNS = ("embeddings",), False

    def _endpoints(self) -> dict[str, Endpoint]:
        return {"POST /v1/chat/completions": self._respond, "POST /v1/embeddings": self._embed}

    def _authorise(self, request: Request) -> None:
        if request.headers.get("host") != _LAN_HOST:
            super()._authorise(request)
        elif "authorization" in request.headers:
            raise Refusal(400, "A key was sent in the clear.")

    def _question_of(self, body: Body) -> Question:
        check_parameters(body, ("model", "messages"), _OPTIONAL)
        if body["model"] == _PLAIN_MODEL and body.keys() & {"response_format", "tool_choice"}:
            raise Foreseen(400, "This model takes no response_format or tool_choice.")
        messages = objects(body["messages"], "messages")
        texts = {str(message.get("role")): text_of(message.get("content")) for message in messages}
        prompt, said = texts.get("system", ""), texts.get("user", "")
        question = Question(self.NAME, prompt, said, _schema_in_prompt(prompt), body)
        question.tool_results = _tool_results(messages)
        match body.get("response_format"):
            case {"type": "json_schema", **asked}:
                question.schema = checked_schema(asked.get("json_schema"))
        tools = objects(body.get("tools", []), "tools")
        functions = objects([tool.get("function") for tool in tools], "function")
        match body.get("tool_choice"):
            case {"function": {"name": forced}}:
                take_functions(question, functions, forced)
            case _:
                take_functions(question, functions, None)
        return question

    def _embed(self, call: Call, body: Body) -> None:
        # As llama.cpp does, it ignores `dimensions`.
        check_parameters(body, ("model", "input"), ("dimensions", "encoding_format"))
        self._reply_with_vectors(call, body, 384)

    def _respond(self, call: Call, body: Body) -> None:
        question = self._question_of(body)
        if not question.input.startswith(BRIEF_MARKER):
            return self._converse(call, question, self._completion, completions_events)
        self._context.ledger.raise_injected(self.TURN_ENDPOINT)
        job = self._context.jobs.start("chat", question)
        response = self._completion(question, Answer(job.result, is_cut_off=job.script.fails))
        return self._context.timers.call_later(job.script.takes, partial(call.respond, response))

    def _completion(self, question: Question, answer: Answer) -> Response:
        is_plain, text = question.body["model"] == _PLAIN_MODEL, answer.text
        if is_plain and question.schema and text and text[0] == "{":
            text = f"```json\n{text}\n```"
        message: Body = {"role": "assistant", "refusal" if answer.is_refusal else "content": text}
        for name, arguments in answer.calls:
            function = {"name": name, "arguments": arguments}
            call = {"id": self._next_id("call"), "type": "function", "function": function}
            message.setdefault("tool_calls", []).append(call)
        reason = "length" if answer.is_cut_off else "tool_calls" if answer.calls else "stop"
        used, made = tokens(question.prompt + question.input), tokens(str(answer))
        usage = {"prompt_tokens": used, "completion_tokens": made, "total_tokens": used + made}
        completion = {
            "id": self._next_id("chatcmpl"),
            "object": "chat.completion",
            "created": self._context.date(),
            "model": question.body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        }
        response = Response.of(completion if is_plain else {**completion, "usage": usage})
        response.is_chunked = True
        return response
