"""/api/state, /api/orch and /api/lastturn."""

from functools import partial

from nimbus_model.firmware.agent.agent import Agent
from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.agent.turn import Turn
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.store.notes import Note, NoteFile
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.calendar import format_time
from nimbus_model.firmware.util.config import BUILD_NAME, FIRMWARE_VERSION
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router


def _running_memory(world: World) -> NoteFile:
    return NoteFile.running_memory(world.board, OWNER_SPACE, world.options)


def _state(world: World) -> json.Object:
    board, heap, now = world.board, world.board.internal, world.calendar.now()
    return {
        "fw": FIRMWARE_VERSION,
        "build": BUILD_NAME,
        "mode": 1,
        "jobs": world.jobs.active_count,
        "heap": heap.free,
        "heapMin": heap.lowest_free,
        "heapTotal": heap.total,
        "psramFree": board.psram.free,
        # The model has no stacks to measure.
        "mem": {
            "intFree": heap.free,
            "intLargest": heap.largest_block,
            "pollStackMin": None,
            "asyncStackMin": None,
        },
        "memSd": board.card is not None,
        "sdLost": world.has_lost_card(),
        "memFlashFull": world.is_flash_full(),
        "faults": {},
        "device": world.body.to_json(),
        "sta": board.network.is_up,
        "staIp": board.network.address,
        "uptime": board.kernel.uptime_ms,
        "clock": {"synced": now is not None, "now": format_time(now) if now else ""},
    }


def _provider(settings: Settings, host: str) -> json.Object:
    return {"hasKey": bool(settings.of_host(host, "Key")), "model": settings.of_host(host, "Model")}


def _orch(world: World, agent: Agent) -> json.Object:
    settings, usage = world.settings, agent.usage
    return {
        "running": True,
        "orchHost": next(iter(world.provider.turn_hosts), "openai"),
        "provPrio": settings.get("provPrio"),
        "subPrio": settings.get("subPrio"),
        "orchLoop": settings.is_on("orchLoop"),
        "midFail": True,
        "provTimeout": world.provider.timeout_s,
        **{name: world.speech.host_for(name) for name in ("sttProv", "ttsProv")},
        "ttsOn": world.speech.speaks_replies,
        "ttsVoice": world.speech.preference("ttsVoice"),
        "directive": world.directive(),
        "mem": _running_memory(world).load().text,
        "directiveIsDefault": not settings.get("sysPrompt"),
        "hasTg": bool(settings.get("tgToken")),
        "tgAllow": settings.get("tgAllow"),
        "mcpOn": settings.is_on("mcpOn"),
        "providers": {
            host: _provider(settings, host) for host in ("openai", "anthropic", "mistral", "custom")
        },
        "cust": {
            "base": settings.get("custBase"),
            "conv": "openai",
            **_provider(settings, "custom"),
        },
        "usage": {
            "turns": usage.turns,
            "lastIn": usage.last_input_tokens,
            "lastOut": usage.last_output_tokens,
            "lastHost": usage.last_host,
        },
        "jobs": world.jobs.to_json(),
    }


def _change_settings(world: World, request: Request) -> Response:
    settings = world.settings
    asked = (
        (name[4:], "") if name.startswith("clr_") and value == "1" else (name, value)
        for name, value in request.parameters.items()
    )
    changes = [(name, value) for name, value in asked if settings.is_editable(name)]
    for name, value in changes:
        if problem := settings.check(name, settings.fit(name, value)):
            return Response.error(400, f"{name} {problem}")
    clears_memory = request.text("clearMem") == "1"
    if not changes and not clears_memory:
        return Response.error(400, "no known setting")
    stored = not clears_memory or _running_memory(world).save(Note())
    for name, value in changes:
        stored &= settings.set(name, settings.fit(name, value))
    world.breakers.reset()
    if not stored:
        return Response.error(507, "not stored")
    cut = [name for name, value in changes if settings.fit(name, value) != value]
    return Response.of({"ok": True, "cut": cut} if cut else {"ok": True})


def _last_turn(agent: Agent) -> Response:
    turn = agent.last_turn()
    return Response.of(turn) if turn else Response.error(404, "no turn since the last reset")


def add_device_routes(router: Router, world: World, agent: Agent) -> None:
    router.read("GET", "/api/state", lambda _: Response.of(_state(world)))
    router.read("GET", "/api/orch", lambda _: Response.of(_orch(world, agent)))
    router.write("POST", "/api/orch", partial(_change_settings, world))
    router.read("GET", "/api/lastturn", lambda _: _last_turn(agent))
    router.raw(
        "POST", "/api/test/parse", lambda message, _: Response.of(Turn(message.body).to_json())
    )
