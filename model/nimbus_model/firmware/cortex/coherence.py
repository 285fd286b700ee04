"""Keeps the facts coherent: merges those that overlap, and adds what the signals show."""

from dataclasses import replace

from nimbus_model.firmware.agent.memory import OWNER_SPACE, Draft
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.provider.provider import EMBED_TIMEOUT_MS
from nimbus_model.firmware.store.fact import CONTENT_MAX, NO_EXPIRY, Fact, FactState, fact_name
from nimbus_model.firmware.util.assets import notice
from nimbus_model.firmware.util.text import byte_length

_OVERLAP_DISTANCE = 0.15
_FACTS_PER_TICK = 20
_OBSERVATION = FactState(importance=0.4, ttl_hours=96, type="observation")


def _merged_text(older: str, newer: str) -> str:
    return newer if older in newer else older if newer in older else f"{older}; {newer}"


def _merge(world: World, older: Fact, newer: Fact) -> bool:
    text = _merged_text(older.content, newer.content)
    metadata = newer.metadata or older.metadata
    if byte_length(text) > CONTENT_MAX or older.metadata not in ("", metadata):
        return True
    lifetimes = older.state.ttl_hours, newer.state.ttl_hours
    state = replace(
        newer.state,
        importance=max(older.state.importance, newer.state.importance),
        ttl_hours=NO_EXPIRY if NO_EXPIRY in lifetimes else max(lifetimes),
    )
    draft = Draft(newer.space, "cortex", text, state, newer.id, metadata)
    written = world.memory.write(draft, world.provider.deadline(EMBED_TIMEOUT_MS))
    if written.problem or not world.memory.facts.erase([older.id]):
        return False
    world.board.log("I", "cortex", f"merged {fact_name(older.id)} into {fact_name(newer.id)}")
    world.signals.emit("memory_merged", fact_name(newer.id))
    return True


def _older_overlap(world: World, newer: Fact) -> Fact | None:
    facts, comparable = world.memory.facts, world.memory.searchable(newer.space)

    def may_merge(fact: Fact) -> bool:
        is_alike = fact.state.type == newer.state.type != "observation"
        return is_alike and not fact.state.is_protected and comparable(fact)

    if not may_merge(newer):
        return None
    nearest = facts.search(lambda fact: fact.id < newer.id and may_merge(fact), newer.vector, 1)
    overlaps = nearest and 1 - nearest[0].similarity < _OVERLAP_DISTANCE
    return facts.find(nearest[0].id) if overlaps else None


def consolidate(world: World, checked_id: int) -> int:
    for newer in [fact for fact in world.memory.facts if fact.id > checked_id][:_FACTS_PER_TICK]:
        if older := _older_overlap(world, newer):
            return newer.id if _merge(world, older, newer) else checked_id
        checked_id = newer.id
    return checked_id


def observe(world: World) -> None:
    if not (signal := world.signals.repeated()):
        return
    text = f"{notice(f'observed_{signal.kind}')} {signal.subject}"
    draft = Draft(OWNER_SPACE, "cortex", text, _OBSERVATION)
    written = world.memory.write(draft, world.provider.deadline(EMBED_TIMEOUT_MS))
    if not written.problem.startswith("embedding failed"):
        world.signals.mark_observed(signal)
