"""The `memory.*` tools for the other tiers: the configuration, the scratchpad and the history."""

from functools import partial

from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.agent.tools import NOT_STORED, OWNER_ONLY, ToolCall, ToolResult
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.store.history_search import HistoryQuery, search_history
from nimbus_model.firmware.store.memory_config import MemoryConfig
from nimbus_model.firmware.store.scratchpad import TIER_NAMES, Scratchpad
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import clamp


def _configure(world: World, call: ToolCall) -> ToolResult:
    config = MemoryConfig.load(world.settings)
    if call.arguments["action"] == "update":
        if call.origin.space != OWNER_SPACE:
            return OWNER_ONLY
        if not config.update(call.arguments):
            return ToolResult.invalid("no setting was given")
        if not config.save(world.settings):
            return NOT_STORED
    return ToolResult.of(config.to_json())


def _edit(pad: Scratchpad, arguments: json.Object) -> str:
    action, tier, text = (json.text(arguments, name) for name in ("action", "tier", "text"))
    if action == "set_active":
        pad.set_active(text)
    elif tier not in TIER_NAMES:
        if action != "clear":
            return "tier is required"
        pad.active, pad.tiers = "", Scratchpad().tiers
    elif action == "add":
        return "" if pad.add(tier, text) else "text is blank, or the tier is full"
    else:
        pad.tiers[tier].clear()
        for item in json.items(arguments, "items") if action == "replace" else ():
            pad.add(tier, json.text(item))
    return ""


def _use_scratchpad(world: World, call: ToolCall) -> ToolResult:
    pad = Scratchpad.load(world.board, world.options)
    if call.arguments["action"] != "view":
        if problem := _edit(pad, call.arguments):
            return ToolResult.invalid(problem)
        if not pad.save(world.board, world.options):
            return NOT_STORED
    return ToolResult.of(pad.to_json())


def _search(world: World, call: ToolCall) -> ToolResult:
    arguments, now = call.arguments, world.calendar.now()
    ages = [json.integer(arguments, name) for name in ("since_hours", "before_hours")]
    if now is None and ages != [None, None]:
        return ToolResult("the date is not known yet", "failed")
    since, before = (
        None if age is None or now is None else now - clamp(age, 0, now // 3600) * 3600
        for age in ages
    )
    query = HistoryQuery(
        kind=json.text(arguments, "kind") or "message",
        session=json.text(arguments, "session")
        if call.origin.space == OWNER_SPACE
        else call.origin.space[4:],
        text=json.text(arguments, "text"),
        since=since,
        before=before,
        cursor=json.text(arguments, "before"),
        limit=json.integer(arguments, "limit"),
    )
    page = search_history(world.history, query)
    return ToolResult.of(page) if page else ToolResult.invalid("before is not a cursor")


def add_context_tools(world: World) -> None:
    world.tools.add("memory.config", partial(_configure, world))
    world.tools.add("memory.scratchpad", partial(_use_scratchpad, world))
    world.tools.add("memory.episodic", partial(_search, world))
