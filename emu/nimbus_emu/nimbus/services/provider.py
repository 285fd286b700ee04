"""What the stand-ins of all providers share: routing, keys, bodies, faults and scripted answers."""

import base64
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from nimbus_emu.language.values import Node, Size
from nimbus_emu.nimbus.embedder import Embedder, embed
from nimbus_emu.nimbus.services.remote_jobs import RemoteJobs
from nimbus_emu.nimbus.services.script import Answer, Question, Scripts
from nimbus_emu.nimbus.services.shutdowns import SHUTDOWNS
from nimbus_emu.nimbus.services.streams import Format, Stream
from nimbus_emu.services import audio
from nimbus_emu.services.ledger import Foreseen, Ledger, Refusal, endpoint_of, summarised
from nimbus_emu.services.service import Service, Surroundings
from nimbus_emu.wire.forms import FilePart, is_multipart, multipart_fields
from nimbus_emu.wire.http import Call, Request, Response
from nimbus_emu.wire.timers import Timers

Body = dict[str, Any]
Endpoint = Callable[[Call, Body], None]

NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


AudioSize = Annotated[Size, Field(le=25_000_000)]


class Speech(Node):
    size: AudioSize = 2000
    """The size of the audio."""
    format: Literal["mp3", "wav"] = "mp3"
    """`wav` is a provider that ignores the format that was asked for."""


@dataclass
class Context:
    ledger: Ledger
    timers: Timers
    date: Callable[[], int]
    jobs: RemoteJobs
    scripts: Scripts = field(default_factory=Scripts)
    # What the next spoken answer is like.
    speech: Speech = field(default_factory=Speech)
    embedder: Embedder = embed
    # False for a copy of the first release, which meets the services as they were then.
    is_current: bool = True


def context_of(around: Surroundings) -> Context:
    return Context(around.ledger, around.timers, around.date, RemoteJobs(around.timers))


def tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // 4)


def text_of(content: Any) -> str:
    """A message's content, given as text or as a list of parts."""
    if isinstance(content, list):
        return "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def objects(value: Any, name: str) -> list[Body]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Refusal(400, f"Invalid '{name}': expected a list of objects.", "invalid_type")
    return value


def check_parameters(body: Body, required: Iterable[str], optional: Iterable[str]) -> None:
    if unknown := sorted(body.keys() - {*required, *optional}):
        raise Refusal(400, f"Unknown parameter: '{unknown[0]}'.", "unknown_parameter")
    for name in required:
        if not body.get(name):
            problem = f"Missing required parameter: '{name}'."
            raise Refusal(400, problem, "missing_required_parameter")


def check_model(body: Body, pattern: str, is_for_sub_agent: bool = False) -> None:
    """A sub-agent's model is another model's choice, so a wrong one is no fault of the firmware."""
    if not re.match(pattern, str(body["model"])):
        kind = Foreseen if is_for_sub_agent else Refusal
        raise kind(404, f"The model '{body['model']}' does not exist.", "model_not_found")


def check_embedding_model(body: Body, pattern: str) -> None:
    """A device tries the owner's choice on the word "test", so a wrong one is no fault there."""
    check_model(body, pattern, is_for_sub_agent=body["input"] == "test")


def check_tool_name(name: Any) -> str:
    if not isinstance(name, str) or not NAME.fullmatch(name):
        problem = f"Invalid tool name {name!r}: expected a match for '^{NAME.pattern}$'."
        raise Refusal(400, problem, "invalid_value")
    return name


def heard_in(body: Body) -> str:
    file = body.get("file")
    if not isinstance(file, FilePart) or not audio.is_playable(*file):
        raise Refusal(400, "The audio file is corrupt or in an unsupported format.")
    return audio.words_in(file.content) or ""


def _body_of(request: Request) -> Body:
    if not request.body:
        return {}
    if is_multipart(request):
        body = multipart_fields(request)
    elif request.headers.get("content-type", "").startswith("application/json"):
        try:
            body = json.loads(request.body.decode())
        except (ValueError, RecursionError):
            body = None
    else:
        raise Refusal(400, "Unsupported content type: expected application/json.")
    if not isinstance(body, dict):
        raise Refusal(400, "The body is not a JSON object in UTF-8.", "invalid_json")
    return body


class Provider(Service, ABC):
    IS_DIALLED_BY_NAME = False
    # Where it takes a turn, as `fault` names it.
    TURN_ENDPOINT = ""
    HAS_SHUTDOWNS = True

    def __init__(self, key: str, context: Context) -> None:
        self._key, self._context = key, context
        self._count = 0

    @classmethod
    def attach(cls, around: Surroundings) -> Self:
        return cls(around.secrets.get(cls.NAME, cls.SECRET), around.shared(context_of))

    @abstractmethod
    def _endpoints(self) -> dict[str, Endpoint]:
        """By method and path, in which * is an id."""

    def _question_of(self, body: Body) -> Question:
        raise NotImplementedError

    def __call__(self, call: Call) -> None:
        request = call.request
        try:
            line = re.sub(r"/[a-z]+_\w+", "/*", f"{request.method} {request.path}")
            if not (endpoint := self._endpoints().get(line)):
                raise Refusal(404, f"Invalid URL ({request.method} {request.path})")
            self._authorise(request)
            self._check_shutdown(body := self._noted_body(request))
            endpoint(call, body)
        except Refusal as refusal:
            self._context.ledger.note_refusal(f"{self.NAME} {request.path}", refusal)
            call.respond(refusal.response(self._error_of(refusal)))

    def overhear(self, request: Request) -> None:
        """Notes a request that someone else answers, for the expectations of its turn."""
        body, scripts = self._noted_body(request), self._context.scripts
        if endpoint_of(request) == self.TURN_ENDPOINT and not body.get("background"):
            scripts.script_for(self._question_of(body))
        elif endpoint_of(request) == "embeddings":
            scripts.note_embedded(body["input"])

    def _noted_body(self, request: Request) -> Body:
        body = _body_of(request)
        # How often a device polls is a matter of timing.
        if request.method != "GET":
            self._context.ledger.record(self.NAME, {"path": request.path, "body": summarised(body)})
        return body

    def _check_shutdown(self, body: Body) -> None:
        day = SHUTDOWNS.get(str(body.get("model"))) if self._context.is_current else None
        if (
            day
            and self.HAS_SHUTDOWNS
            and day <= datetime.fromtimestamp(self._context.date(), UTC).date()
        ):
            problem = f"The model '{body['model']}' was shut down on {day}."
            raise Foreseen(404, problem, "model_not_found")

    def _authorise(self, request: Request) -> None:
        if request.headers.get("authorization") != f"Bearer {self._key}":
            raise Refusal(401, "Incorrect API key provided.", "invalid_api_key")

    def _error_of(self, refusal: Refusal) -> Body:
        kind = "server_error" if refusal.status >= 500 else "invalid_request_error"
        error = {"message": str(refusal), "type": kind, "param": None, "code": refusal.code}
        return {"error": error}

    def _next_id(self, prefix: str) -> str:
        self._count += 1
        return f"{prefix}_{self._count}"

    def _reply(self, call: Call, respond: Callable[[], Body | Response]) -> None:
        """Unless the scenario has injected a fault."""
        delay_us = self._context.ledger.raise_injected(endpoint_of(call.request))
        answer = respond()
        response = answer if isinstance(answer, Response) else Response.of(answer)
        self._context.timers.call_later(delay_us, partial(call.respond, response))

    def _converse(
        self,
        call: Call,
        question: Question,
        render: Callable[[Question, Answer], Response],
        events_of: Format,
    ) -> None:
        is_streamed = question.body.get("stream")
        if is_streamed and (question.tools or question.wants_call):
            raise Refusal(400, "This stand-in streams only text.", "unsupported_parameter")
        script = self._context.scripts.script_for(question)
        self._context.ledger.raise_injected(self.TURN_ENDPOINT)
        answer = script.answer(question)

        def deliver() -> None:
            if not call.is_waiting:
                return
            script.delivered += 1
            if is_streamed:
                stream = Stream(self._context.timers, call, script.pace)
                stream.respond(events_of, render(question, answer).data, answer.text or "")
            else:
                call.respond(render(question, answer))

        self._context.timers.call_later(script.delay_us, deliver)

    def _reply_with_vectors(self, call: Call, body: Body, dimensions: int) -> None:
        texts, data = body["input"] if isinstance(body["input"], list) else [body["input"]], []
        for index, text in enumerate(texts):
            self._context.scripts.note_embedded(text)
            vector = self._context.embedder(text, dimensions)
            is_packed = body.get("encoding_format") == "base64"
            packed = base64.b64encode(vector.astype("<f4").tobytes()).decode()
            encoded = packed if is_packed else vector.round(8).tolist()
            data.append({"object": "embedding", "index": index, "embedding": encoded})
        used = sum(map(tokens, texts))
        usage = {"prompt_tokens": used, "total_tokens": used}
        answer = {"object": "list", "data": data, "model": body["model"], "usage": usage}
        self._reply(call, lambda: {"id": "embeddings", **answer})

    def _spoken(self, text: Any) -> bytes:
        if not isinstance(text, str) or len(text) > 4096:
            raise Refusal(400, "Invalid 'input': expected at most 4096 characters.")
        speech, self._context.speech = self._context.speech, Speech()
        if speech.format == "wav":
            return audio.as_wav(audio.recording(b"", text, speech.size))
        return audio.recording(audio.MP3, text, speech.size)
