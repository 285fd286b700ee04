"""/api/mem/stats, /working, /scratchpad and /config"""

from functools import partial

from nimbus_model.firmware.agent.agent import Agent
from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.agent.tools import Origin
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.store.blobs import blob_sizes
from nimbus_model.firmware.store.embedding_config import EmbeddingConfig
from nimbus_model.firmware.store.memory_config import MemoryConfig
from nimbus_model.firmware.store.scratchpad import Scratchpad
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router
from nimbus_model.firmware.web.tool_route import refusal_of


def _stats(world: World) -> json.Object:
    memory, facts, card = world.memory, world.memory.facts, world.board.card
    # In the firmware's order: the card takes time, in which the turn task may change the counts.
    counts = {
        "vectors": facts.size,
        "maxVectors": memory.capacity,
        "scratchItems": len(Scratchpad.load(world.board, world.options).goals()),
        "episodicMsgs": world.history.indexed_messages,
        "epiTruncated": world.history.is_truncated,
        "epiFloor": world.history.on_card.floor_day if world.history.on_card else "",
        "embedAvailable": world.provider.can_embed,
        "embedLocked": any(store.size for store in memory.stores),
        "archived": memory.archive.size if memory.archive else 0,
    }
    blobs = blob_sizes(card) if card else []
    stored_bytes, is_lost = facts.stored_bytes(), world.has_lost_card()
    return counts | {
        "blobFiles": len(blobs),
        "blobBytes": sum(blobs),
        "dbBytes": stored_bytes,
        "sdPresent": card is not None and not is_lost,
        "sdLost": is_lost,
        "flashFull": world.is_flash_full(),
        "store": "ram"
        if not facts.is_durable
        else "sd"
        if card and not facts.is_spilling
        else "flash",
        "embed": EmbeddingConfig.load(world.settings).to_json(),
    }


def _change_scratchpad(world: World, request: Request) -> Response:
    result = world.tools.call("memory.scratchpad", request.typed(), Origin(OWNER_SPACE, "web"))
    return (
        refusal_of(result)
        if result.error_type
        else Response.of({"ok": True, **Scratchpad.load(world.board, world.options).to_json()})
    )


def _change_config(settings: Settings, request: Request) -> Response:
    config = MemoryConfig.load(settings)
    if not config.update(request.numbers()):
        return Response.error(400, "no known setting with a number")
    return (
        Response.of(config.to_json())
        if config.save(settings)
        else Response.error(507, "not stored")
    )


def _working(agent: Agent) -> Response:
    return Response.of({"preview": not agent.usage.turns, **agent.last_prompt().to_json()})


def add_memory_routes(router: Router, world: World, agent: Agent) -> None:
    board, settings = world.board, world.settings
    router.read("GET", "/api/mem/stats", lambda _: Response.of(_stats(world)))
    router.read(
        "GET",
        "/api/mem/scratchpad",
        lambda _: Response.of(Scratchpad.load(board, world.options).to_json()),
    )
    router.read(
        "GET", "/api/mem/config", lambda _: Response.of(MemoryConfig.load(settings).to_json())
    )
    router.write("PUT", "/api/mem/config", partial(_change_config, settings))
    router.write("POST", "/api/mem/scratchpad", partial(_change_scratchpad, world))
    router.read("GET", "/api/mem/working", lambda _: _working(agent))
