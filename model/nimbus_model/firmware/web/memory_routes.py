"""/api/mem/*"""

from functools import partial

from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.store.memory_config import MemoryConfig
from nimbus_model.firmware.store.scratchpad import Scratchpad
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import parse_integer
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router


def _stats(world: World) -> json.Object:
    facts, has_card = world.memory.facts, world.board.card is not None
    return {
        "vectors": len(facts),
        "maxVectors": world.memory.capacity,
        "scratchItems": len(Scratchpad.load(world.board).goals()),
        "episodicMsgs": world.history.indexed_rows,
        "epiTruncated": world.history.is_truncated,
        "embedAvailable": world.provider.has_key,
        "sdPresent": has_card,
        "store": "ram" if not facts.is_durable else "sd" if has_card else "flash",
        "embed": {
            "provider": "openai",
            "model": world.settings.get("embModel"),
            "dims": parse_integer(world.settings.get("embDims")) or 0,
        },
    }


def _change_config(settings: Settings, request: Request) -> Response:
    config = MemoryConfig.load(settings)
    if not config.update(request.numbers()):
        return Response.error(400, "no known setting with a number")
    return (
        Response.of(config.to_json())
        if config.save(settings)
        else Response.error(507, "not stored")
    )


def add_memory_routes(router: Router, world: World) -> None:
    board, settings = world.board, world.settings
    router.read("GET", "/api/mem/stats", lambda _: Response.of(_stats(world)))
    router.read(
        "GET", "/api/mem/scratchpad", lambda _: Response.of(Scratchpad.load(board).to_json())
    )
    router.read(
        "GET", "/api/mem/config", lambda _: Response.of(MemoryConfig.load(settings).to_json())
    )
    router.write("PUT", "/api/mem/config", partial(_change_config, settings))
