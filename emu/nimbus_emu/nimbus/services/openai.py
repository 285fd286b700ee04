"""OpenAI's Responses, embeddings and audio endpoints."""

from functools import partial

from nimbus_emu.nimbus.embedder import Embedder
from nimbus_emu.nimbus.services.openai_requests import question_of
from nimbus_emu.nimbus.services.provider import (
    Body,
    Endpoint,
    Provider,
    check_embedding_model,
    check_model,
    check_parameters,
    heard_in,
    tokens,
)
from nimbus_emu.nimbus.services.remote_jobs import RemoteJob
from nimbus_emu.nimbus.services.script import Answer, Question
from nimbus_emu.nimbus.services.streams import responses_events
from nimbus_emu.services.ledger import Foreseen, Refusal
from nimbus_emu.wire.http import Call, Response

_DIMENSIONS = {
    "text-embedding-3-small": 1536,
    "text-embedding-3-large": 3072,
    "text-embedding-ada-002": 1536,
}
_EMBEDDING_TOKENS_MAX = 8192
_JOB_STATUSES = {"running": "in_progress", "cancelled": "cancelled", "failed": "failed"}


def _dimensions_asked(body: Body) -> int:
    check_parameters(body, ("model", "input"), ("dimensions", "encoding_format", "user"))
    check_embedding_model(body, f"({'|'.join(_DIMENSIONS)})$")
    texts = body["input"] if isinstance(body["input"], list) else [body["input"]]
    if len(texts) > 2048 or not all(isinstance(text, str) and text for text in texts):
        raise Refusal(400, "Invalid 'input': expected 1 to 2048 texts, none empty.")
    if max(map(tokens, texts)) > _EMBEDDING_TOKENS_MAX:
        raise Refusal(400, "An input is longer than 8192 tokens.", "context_length_exceeded")
    most = _DIMENSIONS[body["model"]]
    dimensions = body.get("dimensions", most)
    if "dimensions" in body and "-3-" not in body["model"]:
        raise Refusal(400, "This model does not support specifying dimensions.")
    if type(dimensions) is not int or not 1 <= dimensions <= most:
        raise Refusal(400, f"Invalid 'dimensions': expected 1 to {most}.", "invalid_value")
    if body.get("encoding_format", "float") not in ("float", "base64"):
        raise Refusal(400, "Invalid 'encoding_format'.", "invalid_value")
    return dimensions


class OpenAi(Provider):
    NAME, HOST, TURN_ENDPOINT = "openai", "api.openai.com", "responses"
    SECRET = "sk-stand-in-0123456789abcdef"
    ENDPOINTS = ("provider", "responses", "embeddings", "transcriptions", "speech", "poll")
    DELAYABLE = ("embeddings",)

    @property
    def embedder(self) -> Embedder:
        return self._context.embedder

    @embedder.setter
    def embedder(self, embedder: Embedder) -> None:
        self._context.embedder = embedder

    def _endpoints(self) -> dict[str, Endpoint]:
        return {
            "POST /v1/responses": self._respond,
            "GET /v1/responses/*": self._poll,
            "POST /v1/responses/*/cancel": self._cancel,
            "POST /v1/embeddings": self._embed,
            "POST /v1/audio/transcriptions": self._transcribe,
            "POST /v1/audio/speech": self._speak,
        }

    def _question_of(self, body: Body) -> Question:
        return question_of(body)

    def _respond(self, call: Call, body: Body) -> None:
        question, jobs = question_of(body), self._context.jobs
        if body.get("background"):
            self._reply(call, lambda: self._job_object(jobs.start("resp", question)))
        else:
            self._converse(
                call,
                question,
                lambda *both: Response.of(self._response_object(*both)),
                responses_events,
            )

    def _job_in(self, call: Call) -> RemoteJob:
        return self._context.jobs.find(call.request.path.split("/")[3])

    def _poll(self, call: Call, body: Body) -> None:
        self._reply(call, partial(self._job_object, self._job_in(call)))

    def _cancel(self, call: Call, body: Body) -> None:
        job = self._job_in(call)
        if self._context.jobs.state_of(job) in ("done", "failed"):
            raise Foreseen(400, "Cannot cancel a completed response.")
        job.is_cancelled = True
        self._reply(call, partial(self._job_object, job))

    def _job_object(self, job: RemoteJob) -> Body:
        response = self._response_object(job.question, Answer(job.result)) | {"id": job.id}
        if (state := self._context.jobs.state_of(job)) == "done":
            return response
        error = (
            {"code": "server_error", "message": "The job failed."} if state == "failed" else None
        )
        return response | {
            "status": _JOB_STATUSES[state],
            "output": [],
            "error": error,
            "usage": None,
        }

    def _output(self, answer: Answer) -> list[Body]:
        # Reasoning comes first, as it can in reality, so firmware that reads output[0] fails.
        output: list[Body] = [{"type": "reasoning", "id": self._next_id("rs"), "summary": []}]
        for name, arguments in answer.calls:
            ids = {"id": self._next_id("fc"), "call_id": self._next_id("call")}
            output.append({"type": "function_call", **ids, "name": name, "arguments": arguments})
        if answer.text is not None:
            part: Body = {"type": "output_text", "text": answer.text, "annotations": []}
            part = {"type": "refusal", "refusal": answer.text} if answer.is_refusal else part
            message = {"type": "message", "id": self._next_id("msg"), "role": "assistant"}
            output.append({**message, "status": "completed", "content": [part]})
        return output

    def _response_object(self, question: Question, answer: Answer) -> Body:
        used, made = tokens(question.prompt + question.input), tokens(str(answer))
        return {
            "id": self._next_id("resp"),
            "object": "response",
            "created_at": self._context.date(),
            "model": question.body["model"],
            "status": "incomplete" if answer.is_cut_off else "completed",
            "output": self._output(answer),
            "error": None,
            "incomplete_details": {"reason": "max_output_tokens"} if answer.is_cut_off else None,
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
        self._reply_with_vectors(call, body, _dimensions_asked(body))

    def _transcribe(self, call: Call, body: Body) -> None:
        check_parameters(body, ("model", "file"), ("language", "prompt", "response_format"))
        check_model(body, r"whisper-|gpt-.*transcribe")
        self._reply(call, lambda: {"text": heard_in(body)})

    def _speak(self, call: Call, body: Body) -> None:
        check_parameters(body, ("model", "input", "voice"), ("response_format", "speed"))
        check_model(body, r"tts-|gpt-.*tts")
        headers = {"content-type": "audio/mpeg"}
        self._reply(
            call, lambda: Response(200, self._spoken(body["input"]), headers, is_chunked=True)
        )
