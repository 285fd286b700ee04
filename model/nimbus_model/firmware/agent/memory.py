"""Long-term memory: facts are embedded when written and found again by meaning."""

import math
from dataclasses import replace
from typing import NamedTuple

from nimbus_model.board.board import Board
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.provider.provider import Provider
from nimbus_model.firmware.store.embedding_config import EmbeddingConfig
from nimbus_model.firmware.store.episodes import chat_journal
from nimbus_model.firmware.store.fact import CONTENT_MAX, Fact, FactState, fact_name
from nimbus_model.firmware.store.fact_store import FactStore, Filter, Hit
from nimbus_model.firmware.store.journal import Journal
from nimbus_model.firmware.store.memory_config import MemoryConfig
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util.assets import limit
from nimbus_model.firmware.util.calendar import Calendar
from nimbus_model.firmware.util.text import cap_utf8, one_line

OWNER_SPACE = "owner"
EVERY_SPACE = ""
CANNOT_STORE = "it could not be stored"

_DUPLICATE_DISTANCE = 0.05
_FLASH_CAPACITY = limit("flash_facts")
_CARD_EPISODES = 2000
_FAR_ID = 1_000_000
_RESTORED_IMPORTANCE = 0.5


class Draft(NamedTuple):
    space: str
    source: str
    content: str
    state: FactState
    replaces: int | None = None
    metadata: str = ""


class Written(NamedTuple):
    problem: str
    id: int = 0
    was_known: bool = False


class Found(NamedTuple):
    problem: str
    hits: list[Hit]


def space_of_chat(chat: str, settings: Settings) -> str:
    return OWNER_SPACE if chat == settings.owner_chat() else f"chat{chat}"


def _is_twin(hits: list[Hit]) -> bool:
    return bool(hits) and 1 - hits[0].similarity < _DUPLICATE_DISTANCE


def _rank(fact: Fact) -> tuple[bool, float, int]:
    return fact.state.is_protected, fact.state.importance, -fact.id


def bullets(store: FactStore, hits: list[Hit], with_ids: bool = False) -> list[str]:
    return [
        f"- [{math.floor(fact.state.importance * 100 + 0.5)}%] {one_line(fact.content)}"
        + (f" ({fact_name(fact.id)})" if with_ids else "")
        for hit in hits
        if (fact := store.find(hit.id))
    ]


class Memory:
    def __init__(
        self,
        board: Board,
        options: Options,
        settings: Settings,
        calendar: Calendar,
        provider: Provider,
    ) -> None:
        self._kernel, self._settings, self._calendar, self._provider = (
            board.kernel,
            settings,
            calendar,
            provider,
        )
        on_flash = Journal(board, board.flash, "/data/vectors.jsonl", options)
        self.facts = FactStore(board, on_flash, None, options)
        self.archive: FactStore | None = None
        if board.card:
            live, archive = (
                Journal(board, board.card, f"/mem/{name}.jsonl", options)
                for name in ("vectors", "archive")
            )
            self.facts = FactStore(board, live, on_flash, options)
            self.archive = FactStore(board, archive, None, options)
        self.episodes = FactStore(board, chat_journal(board, "index", options), None, options)
        self.may_have_stale_vectors = False
        self.reembed_problem = ""
        self.stores = [store for store in (self.facts, self.archive) if store]

    @property
    def capacity(self) -> int:
        configured = MemoryConfig.load(self._settings).max_vectors
        return configured if self.archive else min(configured, _FLASH_CAPACITY)

    def load(self) -> None:
        for store in self.stores:
            store.load()
        if self.episodes.stored_bytes():
            self.episodes.load()

    def index_episode(self, entry: Fact) -> None:
        index = self.episodes
        if not index.is_durable and not index.size:
            index.load()
        self.may_have_stale_vectors |= not entry.embedding
        if index.put(entry) and index.size > (_CARD_EPISODES if self.archive else _FLASH_CAPACITY):
            index.erase([next(iter(index)).id])

    def searchable(self, space: str) -> Filter:
        label = EmbeddingConfig.load(self._settings).label
        return lambda fact: space in (EVERY_SPACE, fact.space) and fact.embedding == label

    def reembed_progress(self) -> tuple[int, int]:
        """How many facts have a current vector, and how many there are."""
        is_current = self.searchable(EVERY_SPACE)
        facts = [fact for store in self.stores for fact in store]
        return sum(map(is_current, facts)), len(facts)

    def write(self, draft: Draft, deadline: Deadline) -> Written:
        content, config = cap_utf8(draft.content, CONTENT_MAX), EmbeddingConfig.load(self._settings)
        vector = self._provider.embed(config, content, deadline)
        if vector.problem:
            return Written(f"embedding failed: {vector.problem}")
        nearest = self.facts.search(self.searchable(draft.space), vector.content, 1)
        if draft.replaces is None and _is_twin(nearest):
            return self._reinforce(nearest[0].id, draft)
        fact_id = self._take_id() if draft.replaces is None else draft.replaces
        fact = Fact(
            fact_id,
            draft.space,
            draft.source,
            config.label,
            content,
            vector.content,
            draft.state,
            draft.metadata,
        )
        return Written(self._admit(fact), fact_id)

    def search(
        self, store: FactStore, space: str, query: str, limit: int, deadline: Deadline
    ) -> Found:
        wanted = self.searchable(space)
        if not any(map(wanted, store)):
            return Found("", [])
        vector = self._provider.embed(EmbeddingConfig.load(self._settings), query, deadline)
        if vector.problem:
            return Found(f"embedding failed: {vector.problem}", [])
        threshold = MemoryConfig.load(self._settings).relevance_threshold
        hits = store.search(wanted, vector.content, limit)
        return Found("", [hit for hit in hits if hit.similarity >= threshold])

    def set_permanent(self, fact: Fact, permanent: bool) -> bool:
        is_unpinned = fact.state.permanent and not permanent
        created = (self._calendar.now() or 0) if is_unpinned else fact.state.created
        return self.facts.put(fact.with_state(permanent=permanent, created=created))

    def restore(self, fact: Fact) -> str:
        assert self.archive
        problem = self._admit(
            fact.with_state(importance=max(fact.state.importance, _RESTORED_IMPORTANCE))
        )
        if not problem:
            self.archive.erase([fact.id])
        return problem

    def remove_duplicates(self) -> int | None:
        removed = 0
        for fact in list(filter(self.searchable(EVERY_SPACE), self.facts)):
            self._kernel.sleep_ms(1)
            if _is_twin(self._best_rival(fact)):
                if not self.facts.erase([fact.id]):
                    return None
                removed += 1
        return removed

    def _best_rival(self, fact: Fact) -> list[Hit]:
        comparable, rank = self.searchable(fact.space), _rank(fact)
        return self.facts.search(
            lambda other: _rank(other) > rank and comparable(other), fact.vector, 1
        )

    def _take_id(self) -> int:
        # Without that counter, nothing says which ids a card that could not be read has used.
        is_blind = (
            self.archive is not None
            and not self.facts.is_loaded
            and not self._settings.get("nextFact")
        )
        lowest = max(_FAR_ID * is_blind, *(store.next_id for store in self.stores))
        return self._settings.take_number("nextFact", lowest)

    def _reinforce(self, fact_id: int, draft: Draft) -> Written:
        known, repeated = self.facts.find(fact_id), draft.state
        assert known
        state = replace(
            known.state,
            importance=max(known.state.importance, repeated.importance),
            permanent=known.state.permanent or repeated.permanent,
            creator=known.state.creator or repeated.creator,
            type=known.state.type if repeated.type == "fact" else repeated.type,
        )
        metadata = draft.metadata or known.metadata
        has_changed = (state, metadata) != (known.state, known.metadata)
        if has_changed and not self.facts.put(replace(known, state=state, metadata=metadata)):
            return Written(CANNOT_STORE)
        return Written("", fact_id, was_known=True)

    def _admit(self, fact: Fact) -> str:
        is_full = self.facts.size >= self.capacity and not self.facts.find(fact.id)
        displaced = self._weakest_for(fact.space) if is_full else None
        if is_full and not displaced:
            return "memory is full"
        dated = fact.with_state(created=self._calendar.now() or 0)
        return "" if self.facts.put(dated, displaced) else CANNOT_STORE

    def _weakest_for(self, space: str) -> Fact | None:
        reachable = (fact for fact in self.facts if space in (OWNER_SPACE, fact.space))
        mortal = (fact for fact in reachable if not fact.state.is_protected)
        return min(mortal, key=lambda fact: fact.state.importance, default=None)
