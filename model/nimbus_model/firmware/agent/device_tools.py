"""`system.health` and the `device.*` tools."""

from functools import partial

from nimbus_model.firmware.agent.cortex_report import cortex_report
from nimbus_model.firmware.agent.device_action import validate_device_action
from nimbus_model.firmware.agent.media_slot import PendingMedia
from nimbus_model.firmware.agent.tools import UNATTENDED, ToolCall, ToolResult
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.config import FIRMWARE_VERSION
from nimbus_model.firmware.util.text import parse_integer, trim

_OK, _DEGRADED, _ABSENT = _STATES = "ok", "degraded", "absent"
_ATTENDED = {"ttsOn", "devName", "sleepOvr", "brightOvr"}


def _judge(key: str, label: str, is_well: object, otherwise: str, why: str) -> json.Object:
    state, detail = (_OK, "") if is_well else (otherwise, why)
    return {"key": key, "label": label, "state": state, "detail": detail}


def _card_health(world: World) -> json.Object:
    judge = partial(_judge, "sd", "SD card")
    if not world.board.card:
        return judge(False, _ABSENT, "no card at boot")
    if world.has_lost_card():
        return judge(False, _DEGRADED, "removed; writing to flash")
    spills = world.history.is_spilling or world.memory.facts.is_spilling
    return judge(not spills, _DEGRADED, "not taking writes; writing to flash")


def _cortex_health(world: World) -> json.Object:
    troubles = {
        "something is switched off": world.breakers.is_any_open,
        "a chat is near its context limit": world.signals.crowded_chats,
        "the bulletin is stale": world.bulletin_outcome == "provider_failed",
    }
    trouble = next((words for words, holds in troubles.items() if holds), "")
    return _judge("cortex", "Cortex", not trouble, _DEGRADED, trouble)


def _health(world: World, call: ToolCall) -> ToolResult:
    board, (done, total) = world.board, world.memory.reembed_progress()
    components = [
        _judge("heap", "Internal heap", world.has_heap_for_work, _DEGRADED, "under the turn floor"),
        _judge("psram", "PSRAM", board.psram.total, _ABSENT, "not fitted"),
        _judge("flash", "Flash", not world.is_flash_full(), _DEGRADED, "nearly full"),
        _card_health(world),
        _judge(
            "memory",
            "Long-term memory",
            world.memory.facts.is_durable,
            _DEGRADED,
            "its file is unusable",
        ),
        _judge("embeddings", "Embeddings", done == total, _DEGRADED, "re-embedding"),
        _judge("provider", "Provider", world.provider.has_key, _ABSENT, "no key"),
        _judge("telegram", "Telegram", world.settings.get("tgToken"), _ABSENT, "no token"),
        _judge("clock", "Clock", world.calendar.now(), _DEGRADED, "not set"),
    ]
    if world.settings.is_on("cortexOn"):
        components.append(_cortex_health(world))
    counts = {state: sum(each["state"] == state for each in components) for state in _STATES}
    return ToolResult.of({"cortex": cortex_report(world), "components": components, **counts})


def _speak(world: World, chat: str, text: str) -> ToolResult:
    if not world.speech.speaks_replies or parse_integer(chat) is None:
        problem = "this device has no speech but on Telegram, and there only with ttsOn"
        return ToolResult(f"tts: {problem}", "failed")
    if not trim(text):
        return ToolResult.invalid("tts: text is required")
    if world.media:
        return ToolResult("tts: a file is waiting to be sent", "failed")
    world.media = PendingMedia(chat, "voice", speech=text)
    return ToolResult("Done.")


def _control(world: World, call: ToolCall) -> ToolResult:
    action = validate_device_action(call.arguments["action"])
    if call.origin.is_unattended and (action["type"] == "reboot" or _ATTENDED & action.keys()):
        return UNATTENDED
    if action["type"] == "tts":
        return _speak(world, call.origin.chat, action["text"])
    if action["type"] == "reboot" and call.origin.source != "turn":
        return ToolResult("reboot is for a turn's device actions", "forbidden")
    if not (problem := world.body.apply(action)):
        return ToolResult("Done.")
    is_railed = action["type"] in ("protected-BLOCKED", "orch_model")
    return ToolResult(f"{action['type']}: {problem}", "forbidden" if is_railed else "failed")


def add_device_tools(world: World) -> None:
    world.tools.add("system.health", partial(_health, world))
    world.tools.add(
        "device.status", lambda _: ToolResult.of({"fw": FIRMWARE_VERSION, **world.body.to_json()})
    )
    world.tools.add("device.control", partial(_control, world))
