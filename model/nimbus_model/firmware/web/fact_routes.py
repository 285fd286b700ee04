"""/api/mem/vector and /api/mem/archive"""

import math
from functools import partial

from nimbus_model.firmware.agent.memory import EVERY_SPACE, OWNER_SPACE, Memory
from nimbus_model.firmware.agent.tools import Origin
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.provider.provider import EMBED_TIMEOUT_MS
from nimbus_model.firmware.store.fact import CONTENT_MAX, Fact, fact_id, fact_name
from nimbus_model.firmware.store.fact_store import FactStore, Hit
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import byte_length, clamp
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router
from nimbus_model.firmware.web.tool_route import refusal_of

_PAGE_MAX = 200
_NO_SUCH_MEMORY = Response.error(404, "no such memory")
_NOT_STORED = Response.error(507, "not stored")


def _entry(fact: Fact) -> json.Object:
    return {
        "id": fact_name(fact.id),
        "content": fact.content,
        "importance": json.printed(fact.state.importance),
        "permanent": fact.state.permanent,
        "creator": fact.state.creator,
        "source": fact.source,
        "space": fact.space,
        "type": fact.state.type,
        "ttlHours": fact.state.ttl_hours,
        "tsHours": int(fact.state.created / 3600),
        **({"metadata": json.copy(json.parse(fact.metadata.encode()))} if fact.metadata else {}),
    }


def _show(
    store: FactStore, hits: list[Hit], request: Request, is_search: bool, unsearched: int = 0
) -> Response:
    asked, offset = request.integer("limit"), clamp(request.integer("offset") or 0, 0, 10_000)
    entries = []
    for hit in hits[offset : offset + (50 if asked is None else clamp(asked, 1, _PAGE_MAX))]:
        if fact := store.find(hit.id):
            distance = json.printed(math.floor((1 - hit.similarity) * 1e4 + 0.5) / 1e4)
            entries.append(_entry(fact) | ({"distance": distance} if is_search else {}))
    mode = {"mode": "search", "unsearched": unsearched} if is_search else {"mode": "browse"}
    return Response.of({**mode, "total": len(hits), "entries": entries})


def _browse(store: FactStore, request: Request) -> Response:
    ranked = sorted(store, key=lambda fact: -fact.state.importance)
    return _show(store, [Hit(fact.id, 0) for fact in ranked], request, is_search=False)


def _browse_or_search(world: World, request: Request) -> Response:
    facts, query = world.memory.facts, request.text("query")
    if not query:
        return _browse(facts, request)
    deadline = world.provider.deadline(EMBED_TIMEOUT_MS)
    found = world.memory.search(facts, EVERY_SPACE, query, _PAGE_MAX, deadline)
    if found.problem:
        return Response.error(502, found.problem)
    searched = len(facts.ids_where(world.memory.searchable(EVERY_SPACE)))
    return _show(facts, found.hits, request, is_search=True, unsearched=facts.size - searched)


def _changed(memory: Memory, affected: int | None) -> Response:
    if affected is None:
        return _NOT_STORED
    return Response.of({"ok": True, "affected": affected, "total": memory.facts.size})


def _flush(memory: Memory, keeps_permanent: bool) -> Response:
    def goes(fact: Fact) -> bool:
        return not (keeps_permanent and fact.state.permanent)

    doomed, archive = memory.facts.ids_where(goes), memory.archive
    if not memory.facts.erase(doomed):
        return _NOT_STORED
    memory.facts.compact()
    if archive and not (archive.erase(archive.ids_where(goes)) and archive.compact()):
        return Response.error(507, "the facts are gone, but the archive could not be emptied")
    return _changed(memory, len(doomed))


def _flush_route(memory: Memory, request: Request) -> Response:
    return _flush(memory, request.parameters.get("keep_permanent", "0") not in ("0", "false"))


def _add(world: World, request: Request) -> Response:
    result = world.tools.call("memory.write", request.typed(), Origin(OWNER_SPACE, "web"))
    if result.error_type:
        return refusal_of(result)
    is_new = result.text.startswith("Stored")
    counts = {"ok": True, "affected": int(is_new), "total": world.memory.facts.size}
    is_cut = byte_length(request.text("content")) > CONTENT_MAX
    return Response.of(
        counts | {"id": result.text.split()[-1], "duplicate": not is_new, "cut": is_cut}
    )


def _operate(world: World, request: Request) -> Response:
    memory, op = world.memory, request.text("op")
    if op == "dedupe":
        return _changed(memory, memory.remove_duplicates())
    if op == "add":
        return _add(world, request)
    if op in ("flush", "flushnp"):
        if request.text("confirm") != "DELETE":
            return Response.error(400, "flushing needs confirm=DELETE")
        return _flush(memory, op == "flushnp")
    if op not in ("delete", "permanent", "temporary"):
        return Response.error(400, "unknown op")
    if not (fact := memory.facts.find(fact_id(request.text("id")))):
        return _NO_SUCH_MEMORY
    stored = (
        memory.facts.erase([fact.id])
        if op == "delete"
        else memory.set_permanent(fact, op == "permanent")
    )
    return _changed(memory, 1 if stored else None)


def _restore(memory: Memory, archive: FactStore, request: Request) -> Response:
    if not (fact := archive.find(fact_id(request.text("id")))):
        return _NO_SUCH_MEMORY
    problem = memory.restore(fact)
    return Response.error(507, problem) if problem else _changed(memory, 1)


def add_fact_routes(router: Router, world: World) -> None:
    memory = world.memory
    router.add(
        "GET",
        "/api/mem/vector",
        partial(_browse_or_search, world),
        lambda request: bool(request.text("query")),
    )
    router.write("POST", "/api/mem/vector", partial(_operate, world))
    router.write("POST", "/api/mem/vector/flush", partial(_flush_route, memory))
    router.write(
        "POST", "/api/mem/vector/dedupe", lambda _: _changed(memory, memory.remove_duplicates())
    )
    if memory.archive:
        router.read("GET", "/api/mem/archive", partial(_browse, memory.archive))
        router.write("POST", "/api/mem/archive", partial(_restore, memory, memory.archive))
