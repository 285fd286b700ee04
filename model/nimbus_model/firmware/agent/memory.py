"""Long-term memory: facts are embedded when written and found again by meaning."""

import math
from dataclasses import replace
from typing import NamedTuple

from nimbus_model.board.board import Board
from nimbus_model.firmware.agent.openai import OpenAi
from nimbus_model.firmware.store.fact import CONTENT_MAX, Fact, FactState
from nimbus_model.firmware.store.fact_store import FactStore, Hit
from nimbus_model.firmware.store.memory_config import MemoryConfig
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util.calendar import Calendar
from nimbus_model.firmware.util.text import cap_utf8, one_line

OWNER_SPACE = "owner"

_DUPLICATE_DISTANCE = 0.05
_FLASH_CAPACITY = 400
_CANNOT_STORE = "it could not be stored"


class Written(NamedTuple):
    problem: str
    id: int = 0
    was_known: bool = False


class Found(NamedTuple):
    problem: str
    hits: list[Hit]


class Memory:
    def __init__(
        self,
        board: Board,
        options: Options,
        settings: Settings,
        calendar: Calendar,
        provider: OpenAi,
    ) -> None:
        self._on_card = board.card is not None
        self._settings, self._calendar, self._provider = settings, calendar, provider
        path = "/mem/vectors.jsonl" if self._on_card else "/data/vectors.jsonl"
        self.facts = FactStore(board, board.card or board.flash, path, options)

    @property
    def capacity(self) -> int:
        configured = MemoryConfig.load(self._settings).max_vectors
        return configured if self._on_card else min(configured, _FLASH_CAPACITY)

    def write(self, space: str, source: str, content: str, state: FactState) -> Written:
        content = cap_utf8(content, CONTENT_MAX)
        vector = self._provider.embed(content)
        if vector.problem:
            return Written(f"embedding failed: {vector.problem}")
        nearest = self.facts.search(space, vector.content, 1)
        if nearest and 1 - nearest[0].similarity < _DUPLICATE_DISTANCE:
            return self._reinforce(nearest[0].id, state)
        is_full = len(self.facts) >= self.capacity
        displaced = self._weakest_for(space) if is_full else None
        if is_full and not displaced:
            return Written("memory is full")
        state = replace(state, created=self._calendar.now() or 0)
        fact = Fact(self.facts.next_id, space, source, content, vector.content, state)
        if not self.facts.put(fact):
            return Written(_CANNOT_STORE)
        if displaced:
            self.facts.erase(displaced.id)
        return Written("", fact.id)

    def search(self, space: str, query: str, limit: int) -> Found:
        if not self.facts.has_any_in(space):
            return Found("", [])
        vector = self._provider.embed(query)
        if vector.problem:
            return Found(f"embedding failed: {vector.problem}", [])
        threshold = MemoryConfig.load(self._settings).relevance_threshold
        hits = self.facts.search(space, vector.content, limit)
        return Found("", [hit for hit in hits if hit.similarity >= threshold])

    def bullets(self, hits: list[Hit]) -> list[str]:
        return [
            f"- [{math.floor(fact.state.importance * 100 + 0.5)}%] {one_line(fact.content)}"
            for hit in hits
            if (fact := self.facts.find(hit.id))
        ]

    def _reinforce(self, fact_id: int, repeated: FactState) -> Written:
        known = self.facts.find(fact_id)
        assert known
        state = replace(
            known.state,
            importance=max(known.state.importance, repeated.importance),
            permanent=known.state.permanent or repeated.permanent,
        )
        if state != known.state and not self.facts.put(replace(known, state=state)):
            return Written(_CANNOT_STORE)
        return Written("", fact_id, was_known=True)

    def _weakest_for(self, space: str) -> Fact | None:
        reachable = (fact for fact in self.facts if space in (OWNER_SPACE, fact.space))
        mortal = (fact for fact in reachable if not (fact.state.permanent or fact.state.creator))
        return min(mortal, key=lambda fact: fact.state.importance, default=None)
