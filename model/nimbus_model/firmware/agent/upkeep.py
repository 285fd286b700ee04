"""What the turn task does between turns: expiry, decay, archival and re-embedding."""

from dataclasses import replace
from itertools import takewhile

from nimbus_model.firmware.agent.memory import EVERY_SPACE
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.provider.provider import EMBED_TIMEOUT_MS
from nimbus_model.firmware.store.embedding_config import EmbeddingConfig
from nimbus_model.firmware.store.fact import NO_EXPIRY, FactState, round_importance
from nimbus_model.firmware.store.memory_config import MemoryConfig
from nimbus_model.firmware.util.text import parse_integer

_TAG = "upkeep"
_IMPORTANCE_FLOOR = 0.01
_FORGOTTEN_BELOW = 0.05
_ARCHIVE_MAX = 5000
_REEMBED_PAUSE_MS = 60_000


def _has_expired(state: FactState, now: int) -> bool:
    ages = state.ttl_hours != NO_EXPIRY and state.created != 0
    is_old = ages and now - state.created > state.ttl_hours * 3600
    return not state.is_protected and (state.importance < _FORGOTTEN_BELOW or is_old)


def _decayed(state: FactState, factor: float) -> FactState:
    importance = round_importance(max(state.importance * factor, _IMPORTANCE_FLOOR))
    return state if state.permanent else replace(state, importance=importance)


class Upkeep:
    def __init__(self, world: World) -> None:
        self._world, self._board = world, world.board
        self._checked_hour = 0
        self._settled_label = ""
        self._resume_reembedding = Deadline(world.board.kernel)

    def step(self) -> bool:
        while (now := self._world.calendar.now()) is not None and now // 3600 != self._checked_hour:
            self._checked_hour = now // 3600
            self._world.look_at_storage()
            self._keep_schedule(now)
        return self._reembed_one()

    def _keep_schedule(self, now: int) -> None:
        world, facts, today = self._world, self._world.memory.facts, now // 86_400
        if any(not fact.state.created for fact in facts):
            facts.change_all(lambda state: replace(state, created=state.created or now))
        last_day = parse_integer(world.settings.get("upkeepDay"))
        is_new_day = last_day != today and world.settings.set("upkeepDay", str(today))
        if is_new_day and last_day is not None and last_day < today:
            factor = MemoryConfig.load(world.settings).decay_factor
            if factor < 1 and any(not fact.state.permanent for fact in facts):
                facts.change_all(lambda state: _decayed(state, factor))
            if moved := world.history.archive_old(now):
                self._board.log("I", _TAG, f"archived {moved} day files")
        self._expire(now)

    def _expire(self, now: int) -> None:
        facts, archive = self._world.memory.facts, self._world.memory.archive
        due = [fact for fact in facts if _has_expired(fact.state, now)]
        if archive:
            due = list(takewhile(lambda fact: archive.is_durable and archive.put(fact), due))
        if not due or not facts.erase([fact.id for fact in due]):
            return
        self._board.log(
            "I", _TAG, f"{'archived' if archive else 'deleted'} {len(due)} expired facts"
        )
        if archive and archive.size > _ARCHIVE_MAX:
            archive.erase([fact.id for fact in archive][:-_ARCHIVE_MAX])

    def _reembed_one(self) -> bool:
        world, config = self._world, EmbeddingConfig.load(self._world.settings)
        if world.memory.may_have_stale_vectors:
            world.memory.may_have_stale_vectors, self._settled_label = False, ""
            self._resume_reembedding = Deadline(self._board.kernel, _REEMBED_PAUSE_MS)
        if config.label == self._settled_label or not self._resume_reembedding.passed:
            return False
        self._settled_label = ""
        is_current = world.memory.searchable(EVERY_SPACE)
        for store in (*world.memory.stores, world.memory.episodes):
            if old := next((fact for fact in store if not is_current(fact)), None):
                deadline = Deadline(self._board.kernel, EMBED_TIMEOUT_MS)
                vector = world.provider.embed(config, old.content, deadline)
                renewed = replace(old, embedding=config.label, vector=vector.content)
                if not vector.problem and store.put(renewed):
                    world.memory.reembed_problem = ""
                    return True
                problem = world.memory.reembed_problem = vector.problem or "cannot store"
                self._board.log("W", _TAG, f"re-embedding paused: {problem}")
                self._resume_reembedding = Deadline(self._board.kernel, _REEMBED_PAUSE_MS)
                return False
        self._settled_label = config.label
        return False
