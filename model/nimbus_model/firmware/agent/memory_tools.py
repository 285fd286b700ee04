"""The `memory.*` tools."""

from functools import partial

from nimbus_model.firmware.agent.memory import Memory
from nimbus_model.firmware.agent.tools import ToolCall, ToolResult, Tools
from nimbus_model.firmware.agent.turn import TTL_HOURS
from nimbus_model.firmware.store.fact import DEFAULT_TTL_HOURS, FactState
from nimbus_model.firmware.util import json


def _write(memory: Memory, call: ToolCall) -> ToolResult:
    importance = json.number(call.arguments, "importance")
    state = FactState(
        importance=0.5 if importance is None else max(0, min(importance, 1)),
        ttl_hours=TTL_HOURS.get(json.text(call.arguments, "ttl"), DEFAULT_TTL_HOURS),
        permanent=json.boolean(call.arguments, "permanent") or False,
    )
    written = memory.write(call.space, call.source, call.arguments["content"], state)
    if written.problem:
        return ToolResult(written.problem, "failed")
    return ToolResult(f"{'Already known' if written.was_known else 'Stored'} as m{written.id}")


def _search(memory: Memory, call: ToolCall) -> ToolResult:
    asked = json.integer(call.arguments, "n_results")
    limit = 5 if asked is None else max(1, min(asked, 100))
    found = memory.search(call.space, call.arguments["query"], limit)
    if found.problem:
        return ToolResult(found.problem, "failed")
    return ToolResult("\n".join(memory.bullets(found.hits)) or "No memories match.")


def add_memory_tools(tools: Tools, memory: Memory) -> None:
    tools.add("memory.write", partial(_write, memory))
    tools.add("memory.search", partial(_search, memory))
