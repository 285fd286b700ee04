"""The chat service: /health, /chat, /chat/stream and /sessions/<id>/history."""

from functools import partial

from nimbus_model.firmware.agent.chat_service import ChatAnswer, ChatRequest, chat
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.provider.wire import Listening
from nimbus_model.firmware.store.embedding_config import EmbeddingConfig
from nimbus_model.firmware.store.episodes import Episodes, key_of
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import byte_length, clamp, repair_utf8, trim
from nimbus_model.firmware.web.event_stream import EventStream
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router

_SESSION_ID_MAX = 128
_MESSAGE_MAX = 16 * 1024
_PAGE_MAX = 100


def _chat_request(request: Request) -> ChatRequest:
    temperature = json.number(json.parse(request.text("temperature").encode()[:64]))
    session, message, model = map(request.text, ("sessionId", "message", "model"))
    return ChatRequest(session, message, model, temperature)


def _check(world: World, request: Request) -> str:
    asked = _chat_request(request)
    if not asked.session or not trim(asked.message):
        return "sessionId and message are required"
    if byte_length(asked.session) > _SESSION_ID_MAX:
        return f"sessionId is longer than {_SESSION_ID_MAX} bytes"
    if byte_length(asked.message) > _MESSAGE_MAX:
        return f"message is longer than {_MESSAGE_MAX} bytes"
    if request.text("temperature") and (
        asked.temperature is None or not 0 <= asked.temperature <= 2
    ):
        return "temperature must be a number from 0 to 2"
    problem = world.settings.check("oaiModel", asked.model)
    return problem and f"model {problem}"


def _caveat(result: ChatAnswer) -> json.Object:
    return {} if result.is_stored else {"stored": False}


def _answer_whole(world: World, request: Request) -> Response:
    if problem := _check(world, request):
        return Response.error(400, problem)
    result = chat(world, asked := _chat_request(request))
    if (answer := result.answer).problem:
        return Response.error(result.status, answer.problem)
    said = {"sessionId": asked.session, "response": answer.content.decode()}
    return Response.of(
        {**said, "model": answer.model, "tokenCount": answer.tokens, **_caveat(result)}
    )


def _answer_in_pieces(world: World, request: Request) -> Response:
    def produce(events: EventStream) -> Response:
        listening = Listening(lambda text: events.send({"text": text}), events.cancellation)
        result = chat(world, _chat_request(request)._replace(listening=listening))
        if not (failure := result.answer.problem):
            events.send({"done": True, **_caveat(result)})
        elif events.has_begun:
            events.send({"error": failure})
        return Response.error(result.status, failure)

    problem = _check(world, request)
    return Response.error(400, problem) if problem else Response(200, produce=produce)


def _history(world: World, request: Request) -> Response:
    session_id = request.path_part(2)
    session = Episodes(world.board, key_of(session_id), world.options)
    if not session.exists():
        return Response.error(404, "no such session")
    limit, skipped = request.integer("limit"), max(request.integer("offset") or 0, 0)
    wanted = clamp(20 if limit is None else limit, 0, _PAGE_MAX)
    if (episodes := session.newest(wanted and skipped + wanted)) is None:
        return Response.error(503, "out of memory")
    return Response.of(
        {"sessionId": repair_utf8(session_id), "episodes": json.copy(episodes[skipped:])}
    )


def _health(world: World, request: Request) -> Response:
    hosts, setting = world.provider.turn_hosts, world.settings.of_host
    return Response.of(
        {
            "service": "nimbus",
            "status": "healthy" if hosts else "degraded",
            "inferenceService": setting(hosts[0], "Base") if hosts else "",
            "embeddingService": setting(EmbeddingConfig.load(world.settings).host, "Base")
            if world.provider.can_embed
            else "",
            "memoryService": "sd" if world.board.card else "flash",
        }
    )


def add_chat_routes(router: Router, world: World) -> None:
    router.read("GET", "/health", partial(_health, world))
    router.read("GET", "/sessions/*/history", partial(_history, world))
    router.write("POST", "/chat", partial(_answer_whole, world))
    router.write("POST", "/chat/stream", partial(_answer_in_pieces, world))
