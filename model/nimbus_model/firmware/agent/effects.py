"""Carries out what a parsed turn asks for, before its reply goes out."""

from dataclasses import dataclass

from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.agent.tools import Origin, ToolResult
from nimbus_model.firmware.agent.turn import Turn
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.store.notes import Note, NoteFile
from nimbus_model.firmware.store.scratchpad import TIER_NAMES, Scratchpad
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import notice
from nimbus_model.firmware.util.text import cap_utf8, one_line

_ECHO_MAX = 120


@dataclass
class Effects:
    feedback: str = ""
    all_stored: bool = True
    all_started: bool = True

    def report(self, field: str, subject: str, result: ToolResult) -> None:
        joint = " failed: " if result.error_type else ":\n"
        self.feedback += f'{field} "{one_line(cap_utf8(subject, _ECHO_MAX))}"{joint}{result.text}\n'


def _change_scratchpad(world: World, change: json.Object) -> bool:
    pad = Scratchpad.load(world.board, world.options)
    if change["active"] is not None:
        pad.set_active(change["active"])
    for tier in TIER_NAMES:
        if change[tier] is not None:
            pad.tiers[tier].clear()
            for item in change[tier]:
                pad.add(tier, item)
    return pad.save(world.board, world.options)


def _run_session_op(world: World, op: json.Object, origin: Origin, effects: Effects) -> None:
    verb = op["op"]
    if verb in ("tell", "poll"):
        effects.feedback += f"session_ops {verb}: {notice('no_conversation')}\n"
    elif verb != "list":
        asked = {**op, "task": op["task"] or op.get("message", "")}
        result = world.tools.call(f"session.{verb}", asked, origin)
        effects.report(verb, asked["task" if verb == "spawn" else "id"], result)
        effects.all_started &= not result.error_type or verb != "spawn"


def apply_turn(world: World, turn: Turn, origin: Origin) -> Effects:
    effects, space = Effects(), origin.space
    if turn.memory:
        effects.all_stored &= NoteFile.running_memory(world.board, space, world.options).save(
            Note(turn.memory)
        )
    if turn.scratchpad and space == OWNER_SPACE:
        effects.all_stored &= _change_scratchpad(world, turn.scratchpad)
    for action, request in turn.device:
        result = world.tools.call("device.control", {"action": request}, origin)
        if result.error_type:
            effects.report("device", action["type"], result)
        if action["type"] == "config" and result.error_type == "failed":
            effects.all_stored = False
    for item in turn.mem_write:
        result = world.tools.call("memory.write", item, origin)
        if result.error_type:
            world.board.log("E", "agent", f"mem_write failed: {result.text}")
            effects.all_stored = False
            effects.report("mem_write", item["content"], result)
    for query in turn.mem_query:
        result = world.tools.call("memory.search", {"query": query}, origin)
        effects.report("mem_query", query, result)
    for op in turn.spawn + turn.session_ops:
        _run_session_op(world, op, origin, effects)
    return effects
