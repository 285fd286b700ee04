"""A short random conversation, as scenario data without expectations."""

import json
from random import Random
from typing import get_args

from nimbus_emu.nimbus.explore import values
from nimbus_emu.nimbus.explore.invariants import WITNESS
from nimbus_emu.nimbus.explore.requests import GUEST, Data, http_step, mcp_step
from nimbus_emu.plugins import current_project
from nimbus_emu.services.mishaps import MishapKind

_SAY_MAX = {"telegram": 4096, "serial": 500, "web": 16_000}
_CLOCK_JUMPS = ("+2h", "+13h", "+1d", "+5d", "+31d", "+400d", "-2h", "-3d")
_CONSOLE_LINES = ("STATUS", "PROMPT?", "TURN", "CLOCK x", "WIFI home|secret", "ping")


def _say(rng: Random, via: str) -> str:
    text = values.text(rng)
    if via == "serial":
        text = text.replace("\r", " ").replace("\n", " ")
    text = text.encode()[: _SAY_MAX[via]].decode(errors="ignore")
    return text if text.strip() else "Hello"


def _answer(rng: Random) -> Data:
    answer = values.fitting(rng, current_project().data("turn_schema.json"))
    if (roll := rng.random()) < 0.15:
        return {}
    if roll < 0.65:
        return {"llm": {"reply": values.text(rng), **answer}}
    whole = {"reply": values.text(rng), "ask": "", "memory": "", **answer}
    if roll < 0.88:
        return {"llm_raw": json.dumps(values.spoiled(rng, whole), ensure_ascii=roll < 0.75)}
    return {"llm_raw": values.garbled(rng, json.dumps(whole, ensure_ascii=False))}


def _plain_turn(rng: Random) -> Data:
    via = rng.choice(("telegram", "telegram", "serial", "web"))
    turn = {"say": _say(rng, via), "via": via, **_answer(rng)}
    if via == "telegram" and rng.random() < 0.3:
        turn["from"] = rng.choice((GUEST, GUEST, "stranger"))
    return turn


def _turn_step(rng: Random, device: Data) -> Data:
    turn = _plain_turn(rng)
    if "orchLoop" in device.get("settings", {}) and "llm" in turn and rng.random() < 0.6:
        calls = (mcp_step(rng)["mcp"] for _ in range(rng.randint(1, 3)))
        tools = [{"name": call["tool"], "args": call["args"]} for call in calls]
        turn["llm"] = [{"tools": tools}, turn["llm"]]
    if turn["via"] == "telegram" and rng.random() < 0.1:
        turn |= {"media": "voice", "transcript": values.text(rng)}
    if rng.random() < 0.2:
        resets = [{"reboot": kind} for kind in ("power", "power", "soft")]
        meanwhile = rng.choice((*resets, http_step(rng), mcp_step(rng), {"turn": _plain_turn(rng)}))
        # Handshakes end on whole seconds, and at such a tie the targets may differ harmlessly.
        turn |= {"delay": "8s", "during": [{"at": f"{rng.randrange(6)}.5s", **meanwhile}]}
    elif rng.random() < 0.05:
        turn["delay"] = rng.choice(("20s", "130s"))
    return {"turn": turn}


def _fault_step(rng: Random) -> Data:
    service = rng.choice(("provider", "embeddings", "getUpdates", "sendMessage"))
    fault = {"service": service, "times": rng.randint(1, 2)}
    if service == "embeddings" and rng.random() < 0.3:
        return {"fault": fault | {"delay": "40s"}}
    if rng.random() < 0.5:
        return {"fault": fault | {"network": rng.choice(get_args(MishapKind))}}
    return {"fault": fault | {"status": rng.choice((400, 401, 403, 429, 500, 503))}}


def _step(rng: Random, device: Data) -> Data:
    roll = rng.random()
    if roll < 0.34:
        return _turn_step(rng, device)
    if roll < 0.52:
        return mcp_step(rng)
    if roll < 0.72:
        return http_step(rng)
    if roll < 0.78:
        return {"reboot": rng.choice(("power", "power", "power", "soft", "soft", "flash"))}
    if roll < 0.84:
        return _fault_step(rng)
    if roll < 0.91 and device.get("sd", True):
        return {"card": rng.choice(("remove", "remove", "insert", "fill", "fill", "free"))}
    if roll < 0.97:
        is_unset = device.get("clock") == "unset"
        return {"clock": "2026-05-01T12:00:00Z" if is_unset else rng.choice(_CLOCK_JUMPS)}
    return rng.choice(({"wait": "70s"}, {"serial": {"send": rng.choice(_CONSOLE_LINES)}}))


def _device(rng: Random) -> Data:
    settings = (
        (0.9, "allow", [GUEST]),
        (0.5, "provider", rng.sample(("openai", "anthropic", "custom"), rng.randint(1, 2))),
        (
            0.45,
            "settings",
            rng.choice(({"orchLoop": True}, {"orchLoop": True}, {"cortexOn": True})),
        ),
        (0.25, "sd", False),
        (0.08, "clock", "unset"),
        (0.06, "clock", "2028-02-28T23:59:30Z"),
        (0.35, "memories", rng.choice((3, 12, ["teal kettle", "Monday bike"]))),
        (0.15, "history", {"days": rng.choice((1, 3, 35)), "messages_per_day": 4}),
    )
    return {name: value for chance, name, value in settings if rng.random() < chance}


def conversation(seed: int, number: int) -> Data:
    """Depends on nothing but its arguments, so that workers need not share a generator."""
    rng = Random(f"{seed}/{number}")
    device = _device(rng)
    steps = [_step(rng, device) for _ in range(rng.randint(3, 7))]
    if rng.random() < 0.6:
        steps.insert(rng.randrange(len(steps)), WITNESS)
    return {"device": device, "steps": steps}
