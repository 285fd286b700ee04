"""Random `mcp` and `http` steps: every tool and route, with good and bad arguments."""

import json
from random import Random
from typing import Any
from urllib.parse import urlencode

from nimbus_emu.nimbus.explore import values
from nimbus_emu.nimbus.explore.own_firmware import added_routes
from nimbus_emu.plugins import current_project
from nimbus_emu.services.telegram.people import OWNER_CHAT

Data = dict[str, Any]

GUEST = "ann"

_PAGE = ("limit", "offset")
_HISTORY = ("text", "kind", "session", "day", "sinceh", "beforeh", "limit", "before")
_CONFIG = (
    "retrieval_count", "relevance_threshold", "decay_factor", "max_context_bytes", "max_vectors",
)  # fmt: skip
# No setting here holds a key or an address, so the device keeps talking to its stand-ins.
ROUTES: dict[str, tuple[str, ...]] = {
    "get /api/state": (),
    "get /api/orch": (),
    "post /api/orch": ("sysPrompt", "clr_sysPrompt", "clearMem", "tgAllow"),
    "get /api/chat": (),
    "post /api/chat": ("message",),
    "get /health": (),
    "post /chat": ("sessionId", "message", "temperature"),
    "post /chat/stream": ("sessionId", "message", "temperature"),
    "get /sessions/*/history": ("limit", "offset"),
    "get /api/cortex": (),
    "post /api/cortex": ("op",),
    "get /api/lastturn": (),
    "get /api/mem/stats": (),
    "get /api/mem/working": (),
    "get /api/mem/vector": ("query", *_PAGE),
    "post /api/mem/vector": ("op", "content", "id", "confirm", "importance", "permanent"),
    "post /api/mem/vector/flush": ("keep_permanent",),
    "post /api/mem/vector/dedupe": (),
    "get /api/mem/archive": _PAGE,
    "post /api/mem/archive": ("id",),
    "get /api/mem/embedcfg": (),
    "post /api/mem/embedcfg": ("dims", "reset", "provider"),
    "get /api/mem/episodic": _HISTORY,
    "get /api/mem/blob": ("path", "limit"),
    "get /api/sessions": ("id", "limit"),
    "post /api/sessions": ("task", "name", "project", "provider", "id"),
    "get /api/skills/list": (),
    "get /api/skills/get": ("id",),
    "post /api/skills/save": ("id", "md"),
    "post /api/skills/approve": ("id",),
    "post /api/skills/delete": ("id",),
    "post /api/voice": (),
    "get /api/mem/scratchpad": (),
    "post /api/mem/scratchpad": ("action", "tier", "text", "items"),
    "get /api/mem/config": (),
    "put /api/mem/config": _CONFIG,
    "post /mcp": ("jsonrpc", "id", "method", "params"),
    "post /api/test/parse": ("reply", "ask", "memory", "spawn", "await"),
    "delete /api/mem/vector": ("id",),
    "get /api/nothing": (),
}
_SWITCH = ("1", "1", "0", True, False)
_GOOD: dict[str, tuple[Any, ...]] = {
    "op": ("add", "add", "add", "delete", "permanent", "temporary", "dedupe", "flush", "flushnp"),
    "id": (*values.IDS, "serial", "web"),
    "sessionId": ("a", "a", "b"),
    "temperature": (0, 0.7, 2),
    "confirm": ("DELETE",),
    "dims": (16, 64, 256, 1536),
    "provider": ("openai",),
    "kind": ("message", "log"),
    "session": ("serial", "web", str(OWNER_CHAT)),
    "day": ("2026-03-02", "2026-03-01", "2026-02-30", "0000-00-00"),
    "path": ("/mem/blobs/0", "../vectors.jsonl"),
    "action": ("view", "set_active", "add", "replace", "clear"),
    "tier": ("short", "mid", "long"),
    "items": (["kettle", "bike"], []),
    "tgAllow": (f"{OWNER_CHAT}", f"{OWNER_CHAT}, 7", f"7,{OWNER_CHAT}", ""),
    "jsonrpc": ("2.0",),
    "method": ("initialize", "ping", "tools/list", "tools/call", "notifications/initialized"),
    "params": ({"name": "system.health"}, {"protocolVersion": "2025-03-26"}),
    **dict.fromkeys(("clr_sysPrompt", "clearMem", "reset", "permanent", "keep_permanent"), _SWITCH),
}
_NUMERIC = (*_PAGE, *_CONFIG, "sinceh", "beforeh", "importance")


def mcp_step(rng: Random) -> Data:
    tools = current_project().data("tools.json")
    tool = rng.choice(tools)
    args = values.fitting(rng, tool["inputSchema"])
    if tool["name"] == "device.control":
        action = current_project().data("turn_schema.json")["properties"]["device"]["items"]
        args = {"action": values.fitting(rng, action)}
    if rng.random() < 0.25 and isinstance(bad := values.spoiled(rng, args), dict):
        args = bad
    step = {"tool": tool["name"] if rng.random() < 0.97 else "memory.nothing", "args": args}
    return {"mcp": step | ({"from": GUEST} if rng.random() < 0.2 else {})}


def _parameter(rng: Random, name: str) -> Any:
    if rng.random() < 0.15:
        return values.anything(rng)
    if name in _GOOD:
        return rng.choice(_GOOD[name])
    return values.number(rng) if name in _NUMERIC else values.text(rng)


def http_step(rng: Random) -> Data:
    routes = ROUTES | added_routes(current_project().sources)
    route = rng.choice(list(routes))
    method, path = route.replace("*", "a").split()
    share = 0.35 if method == "get" else 0.8
    given = {name: _parameter(rng, name) for name in routes[route] if rng.random() < share}
    form = {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in given.items()
    }
    step: Data = {method: path}
    if method == "get":
        step[method] += f"?{urlencode(form)}" if form else ""
    elif (roll := rng.random()) < 0.6:
        step["json"] = given
    elif roll < 0.85:
        step["form"] = form
    else:
        step["body"] = values.garbled(rng, json.dumps(given))
    if rng.random() < 0.03:
        step["token"] = rng.choice((None, "wrong"))
    return {"http": step}
