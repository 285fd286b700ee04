"""The `memory.*` tools that work on facts."""

from dataclasses import replace
from functools import partial

from nimbus_model.firmware.agent.memory import CANNOT_STORE, Draft, Memory, bullets
from nimbus_model.firmware.agent.tools import ToolCall, ToolResult, Tools
from nimbus_model.firmware.agent.turn import TTL_HOURS
from nimbus_model.firmware.store.fact import (
    METADATA_MAX,
    Fact,
    FactState,
    fact_id,
    fact_name,
    round_importance,
)
from nimbus_model.firmware.store.fact_store import FactStore, Hit
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import clamp, trim

_NOT_FOUND = ToolResult("give the id, or text from exactly one memory", "not_found")
_PAST_TENSE = {"pin": "Pinned", "unpin": "Unpinned", "delete": "Deleted"}


def _outcome(problem: str, what: str, subject: int) -> ToolResult:
    return ToolResult(problem, "failed") if problem else ToolResult(f"{what} {fact_name(subject)}")


def _limit_of(call: ToolCall) -> int:
    asked = json.integer(call.arguments, "n_results")
    return 5 if asked is None else clamp(asked, 1, 100)


def _named_fact(store: FactStore, call: ToolCall, text_name: str) -> Fact | None:
    name, text = json.text(call.arguments, "id"), json.text(call.arguments, text_name)
    own = (fact for fact in store if fact.space == call.origin.space)
    named = [
        fact
        for fact in own
        if (fact.id == fact_id(name) if name else text and text in fact.content)
    ]
    return named[0] if len(named) == 1 else None


def _state_from(arguments: json.Json, state: FactState) -> FactState:
    importance, permanent = (
        json.number(arguments, "importance"),
        json.boolean(arguments, "permanent"),
    )
    return replace(
        state,
        importance=round_importance(
            state.importance if importance is None else clamp(importance, 0, 1)
        ),
        permanent=state.permanent if permanent is None else permanent,
        ttl_hours=TTL_HOURS.get(json.text(arguments, "ttl"), state.ttl_hours),
        type=json.text(arguments, "type") or state.type,
    )


def _listing(store: FactStore, hits: list[Hit]) -> ToolResult:
    return ToolResult("\n".join(bullets(store, hits, with_ids=True)) or "No memories match.")


def _save(memory: Memory, call: ToolCall, old: Fact | None = None) -> ToolResult:
    content, given = call.arguments["content"], json.get(call.arguments, "metadata")
    if call.origin.source == "web" and not trim(content):
        return ToolResult.invalid("content is required")
    metadata = b"" if given is None else json.dump(json.copy(given))
    if len(metadata) > METADATA_MAX:
        return ToolResult.invalid("metadata is longer than 512 bytes")
    state = old.state if old else FactState(creator=call.origin.source == "web")
    draft = Draft(
        call.origin.space,
        call.origin.source,
        content,
        _state_from(call.arguments, state),
        old.id if old else None,
        metadata.decode() or (old.metadata if old else ""),
    )
    written = memory.write(draft, call.deadline)
    what = "Updated" if old else "Already known as" if written.was_known else "Stored as"
    return _outcome(written.problem, what, written.id)


def _search(memory: Memory, store: FactStore, call: ToolCall) -> ToolResult:
    if not (query := json.text(call.arguments, "query")):
        return ToolResult.invalid("query is required")
    found = memory.search(store, call.origin.space, query, _limit_of(call), call.deadline)
    return ToolResult(found.problem, "failed") if found.problem else _listing(store, found.hits)


def _update(memory: Memory, call: ToolCall) -> ToolResult:
    old = _named_fact(memory.facts, call, "old")
    return _save(memory, call, old) if old else _NOT_FOUND


def _pin(memory: Memory, call: ToolCall) -> ToolResult:
    if not (fact := _named_fact(memory.facts, call, "content")):
        return _NOT_FOUND
    action = call.arguments["action"]
    stored = (
        memory.facts.erase([fact.id])
        if action == "delete"
        else memory.set_permanent(fact, action == "pin")
    )
    return _outcome("" if stored else CANNOT_STORE, _PAST_TENSE[action], fact.id)


def _use_archive(memory: Memory, archive: FactStore, call: ToolCall) -> ToolResult:
    if call.arguments["action"] == "search":
        return _search(memory, archive, call)
    if call.arguments["action"] == "restore":
        fact = _named_fact(archive, call, "query")
        return _outcome(memory.restore(fact), "Restored", fact.id) if fact else _NOT_FOUND
    newest = archive.ids_where(lambda fact: fact.space == call.origin.space)[::-1][
        : _limit_of(call)
    ]
    return _listing(archive, [Hit(each, 0) for each in newest])


def add_memory_tools(tools: Tools, memory: Memory) -> None:
    tools.add("memory.write", partial(_save, memory))
    tools.add("memory.search", partial(_search, memory, memory.facts))
    tools.add("memory.update", partial(_update, memory))
    tools.add("memory.pin", partial(_pin, memory))
    if memory.archive:
        tools.add("memory.archive", partial(_use_archive, memory, memory.archive))
