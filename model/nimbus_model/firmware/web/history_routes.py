"""/api/mem/episodic, /api/mem/blob and /api/sessions"""

from functools import partial

from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.agent.tools import Origin
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.store.blobs import read_blob
from nimbus_model.firmware.store.history import History
from nimbus_model.firmware.store.history_search import (
    HistoryQuery,
    channel_of,
    search_history,
    time_of,
)
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.calendar import LATEST_TIME, parse_day
from nimbus_model.firmware.util.text import clamp
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router
from nimbus_model.firmware.web.tool_route import response_of


def _search(history: History, request: Request, session_key: str = "session") -> Response:
    hours = (request.integer(name) for name in ("sinceh", "beforeh"))
    since, before = (
        None if hour is None else clamp(hour, 0, LATEST_TIME // 3600) * 3600 for hour in hours
    )
    if request.text("day"):
        if (since := parse_day(request.text("day"))) is None:
            return Response.error(400, "day must be YYYY-MM-DD")
        before = since + 86_400
    kind, session, text, cursor = map(request.text, ("kind", session_key, "text", "before"))
    page = search_history(
        history, HistoryQuery(kind, session, text, since, before, cursor, request.integer("limit"))
    )
    return Response.of(page) if page else Response.error(400, "before is not a cursor")


def _blob(world: World, request: Request) -> Response:
    if not request.text("path"):
        return _search(world.history, request)
    content = read_blob(world.board.card, request.text("path")) if world.board.card else None
    if content is None:
        return Response.error(404, "no such blob")
    is_text = request.text("path").endswith(".txt")
    return Response(
        200, content, "text/plain; charset=utf-8" if is_text else "application/octet-stream"
    )


def _sessions(world: World, request: Request) -> Response:
    history = world.history
    if request.text("id"):
        return _search(history, request, "id")
    found: dict[str, json.Object] = {}
    for row, messages in (session for log in history.logs for session in log.sessions()):
        if json.get(row, "sid") is not None:
            name = json.text(row, "sid")
            first = {"id": name, "channel": channel_of(name), "messages": 0, "last": time_of(row)}
            found.setdefault(name, first)["messages"] += messages
    return Response.of({"sessions": list(found.values()), "jobs": world.jobs.to_json()})


def _operate(world: World, request: Request) -> Response:
    if (op := request.text("op") or "spawn") not in ("spawn", "terminate"):
        return Response.error(400, "unknown op")
    origin = Origin(OWNER_SPACE, "web")
    return response_of(world.tools.call(f"session.{op}", request.typed(), origin))


def add_history_routes(router: Router, world: World) -> None:
    router.read("GET", "/api/mem/episodic", partial(_search, world.history))
    router.read("GET", "/api/mem/blob", partial(_blob, world))
    router.read("GET", "/api/sessions", partial(_sessions, world))
    router.write("POST", "/api/sessions", partial(_operate, world))
