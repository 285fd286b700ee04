"""OpenAI's Responses and embeddings endpoints."""

import base64
import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from nimbus_emu.standins.embedder import Embedder, embed
from nimbus_emu.standins.ledger import Ledger, Refusal
from nimbus_emu.standins.script import Question, Scripts
from nimbus_emu.standins.strict_schema import find_violation
from nimbus_emu.wire.http import Call, Request, Response
from nimbus_emu.wire.timers import Timers

Body = dict[str, Any]

_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_CHAT_MODEL = re.compile(r"gpt-|o[0-9]")
_DIMENSIONS = {
    "text-embedding-3-small": 1536,
    "text-embedding-3-large": 3072,
    "text-embedding-ada-002": 1536,
}
_EMBEDDING_TOKENS_MAX = 8192
_RESPONSES_PARAMETERS = {
    *("model", "input", "instructions", "text", "store", "max_output_tokens", "reasoning"),
    *("temperature", "top_p", "metadata", "tools", "tool_choice", "parallel_tool_calls", "user"),
    *("previous_response_id", "include", "truncation", "stream", "background", "service_tier"),
}
_EMBEDDINGS_PARAMETERS = {"model", "input", "dimensions", "encoding_format", "user"}


def _tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // 4)


def _check_parameters(body: Body, known: set[str], has_model: Callable[[str], object]) -> None:
    if unknown := sorted(body.keys() - known):
        raise Refusal(400, f"Unknown parameter: '{unknown[0]}'.", "unknown_parameter")
    for name in ("model", "input"):
        if not body.get(name):
            raise Refusal(
                400, f"Missing required parameter: '{name}'.", "missing_required_parameter"
            )
    if not has_model(str(body["model"])):
        raise Refusal(404, f"The model '{body['model']}' does not exist.", "model_not_found")


@lru_cache(maxsize=8)
def _violation(schema_json: str) -> str | None:
    return find_violation(json.loads(schema_json))


def _schema_of(body: Body) -> Body | None:
    match body.get("text"):
        case {
            "format": {"type": "json_schema", "name": str(name), "schema": dict(schema)} as asked
        }:
            if not _NAME.fullmatch(name):
                raise Refusal(400, "Invalid 'text.format.name'.", "invalid_value")
            if asked.get("strict") and (violation := _violation(json.dumps(schema))):
                raise Refusal(
                    400, f"Invalid schema for '{name}': {violation}.", "invalid_json_schema"
                )
            return schema
        case {"format": {"type": "json_schema"}}:
            raise Refusal(
                400, "'text.format' needs 'name' and 'schema'.", "missing_required_parameter"
            )
    return None


def _input_text(given: Any) -> str:
    match given:
        case str():
            return given
        case [*_, {"content": content}]:
            return _input_text(content)
        case [*_, {"text": str(text)}]:
            return text
    raise Refusal(400, "Invalid 'input': expected text or messages.", "invalid_type")


def _question_of(body: Body) -> Question:
    prompt = str(body.get("instructions") or "")
    return Question(prompt, _input_text(body["input"]), _schema_of(body), body)


def _check_unsupported(body: Body) -> None:
    if body.get("previous_response_id"):
        raise Refusal(400, "Previous response not found.", "previous_response_not_found")
    for name in ("stream", "background", "tools"):
        if body.get(name):
            raise Refusal(400, f"This stand-in does not serve '{name}'.", "unsupported_parameter")


def _error_response(refusal: Refusal) -> Response:
    kind = "server_error" if refusal.status >= 500 else "invalid_request_error"
    error = {"message": str(refusal), "type": kind, "param": None, "code": refusal.code}
    return Response.of({"error": error}, refusal.status)


class OpenAi:
    HOST = "api.openai.com"

    def __init__(
        self, key: str, ledger: Ledger, scripts: Scripts, timers: Timers, date: Callable[[], int]
    ) -> None:
        self._key, self._ledger, self._scripts = key, ledger, scripts
        self._timers, self._date = timers, date
        self._count = 0
        self.embedder: Embedder = embed

    def __call__(self, call: Call) -> None:
        request = call.request
        endpoint = {"/v1/responses": self._respond, "/v1/embeddings": self._embed}.get(request.path)
        try:
            if not endpoint or request.method != "POST":
                raise Refusal(404, f"Invalid URL ({request.method} {request.path})")
            if request.headers.get("authorization") != f"Bearer {self._key}":
                raise Refusal(401, "Incorrect API key provided.", "invalid_api_key")
            body = self._body_of(call)
            self._ledger.record("openai", {"path": request.path, "body": body})
            endpoint(call, body)
        except Refusal as refusal:
            self._ledger.note_refusal(f"OpenAI {request.path}", refusal)
            call.respond(_error_response(refusal))

    def overhear(self, request: Request) -> None:
        """Notes a request that someone else answers, for the expectations of its turn."""
        body = request.data
        self._ledger.record("openai", {"path": request.path, "body": body})
        if request.path == "/v1/responses":
            self._scripts.script_for(_question_of(body))
        elif request.path == "/v1/embeddings":
            self._scripts.note_embedded(body["input"])

    def _body_of(self, call: Call) -> Body:
        if not call.request.headers.get("content-type", "").startswith("application/json"):
            raise Refusal(400, "Unsupported content type: expected application/json.")
        try:
            body = json.loads(call.request.body.decode())
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise Refusal(400, "The body is not a JSON object in UTF-8.", "invalid_json")
        return body

    def _respond(self, call: Call, body: Body) -> None:
        _check_parameters(body, _RESPONSES_PARAMETERS, _CHAT_MODEL.match)
        _check_unsupported(body)
        question = _question_of(body)
        script = self._scripts.script_for(question)
        self._ledger.raise_injected("responses")
        text = script.answer(question)

        def deliver() -> None:
            if call.is_waiting:
                script.delivered += 1
                call.respond(Response.of(self._response_object(question, text)))

        self._timers.call_later(script.delay_us, deliver)

    def _response_object(self, question: Question, text: str) -> Body:
        self._count += 1
        used, made = _tokens(question.prompt + question.input), _tokens(text)
        message = {
            "type": "message",
            "id": f"msg_{self._count}",
            "role": "assistant",
            "status": "completed",
            "content": [{"type": "output_text", "text": text, "annotations": []}],
        }
        return {
            "id": f"resp_{self._count}",
            "object": "response",
            "created_at": self._date(),
            "model": question.body["model"],
            "status": "completed",
            # Reasoning comes first, as it can in reality, so firmware that reads output[0] fails.
            "output": [{"type": "reasoning", "id": f"rs_{self._count}", "summary": []}, message],
            "error": None,
            "incomplete_details": None,
            "tools": [],
            "tool_choice": "auto",
            "parallel_tool_calls": True,
            "usage": {
                "input_tokens": used,
                "input_tokens_details": {"cached_tokens": 0},
                "output_tokens": made,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": used + made,
            },
        }

    def _embed(self, call: Call, body: Body) -> None:
        _check_parameters(body, _EMBEDDINGS_PARAMETERS, _DIMENSIONS.get)
        texts = body["input"] if isinstance(body["input"], list) else [body["input"]]
        if len(texts) > 2048 or not all(isinstance(text, str) and text for text in texts):
            raise Refusal(400, "Invalid 'input': expected 1 to 2048 texts, none empty.")
        if max(map(_tokens, texts)) > _EMBEDDING_TOKENS_MAX:
            raise Refusal(400, "An input is longer than 8192 tokens.", "context_length_exceeded")
        most = _DIMENSIONS[body["model"]]
        dimensions = body.get("dimensions", most)
        if "dimensions" in body and "-3-" not in body["model"]:
            raise Refusal(400, "This model does not support specifying dimensions.")
        if type(dimensions) is not int or not 1 <= dimensions <= most:
            raise Refusal(400, f"Invalid 'dimensions': expected 1 to {most}.", "invalid_value")
        if body.get("encoding_format", "float") not in ("float", "base64"):
            raise Refusal(400, "Invalid 'encoding_format'.", "invalid_value")
        data = []
        for index, text in enumerate(texts):
            self._scripts.note_embedded(text)
            vector = self.embedder(text, dimensions)
            packed = base64.b64encode(vector.astype("<f4").tobytes()).decode()
            encoded = (
                packed if body.get("encoding_format") == "base64" else vector.round(8).tolist()
            )
            data.append({"object": "embedding", "index": index, "embedding": encoded})
        delay_us = self._ledger.raise_injected("embeddings")
        used = sum(map(_tokens, texts))
        usage = {"prompt_tokens": used, "total_tokens": used}
        answer = Response.of(
            {"object": "list", "data": data, "model": body["model"], "usage": usage}
        )
        self._timers.call_later(delay_us, lambda: call.respond(answer))
