"""Facts in RAM, backed by a journal in which a later line for an id replaces an earlier one."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from nimbus_model.board.board import Board
from nimbus_model.board.volume import Volume
from nimbus_model.firmware.store.fact import Fact, cosines
from nimbus_model.firmware.store.journal import Journal
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json

_SPARE_LINES = 64


class Hit(NamedTuple):
    id: int
    similarity: float


class FactStore:
    def __init__(self, board: Board, volume: Volume, path: str, options: Options) -> None:
        self._board, self._options = board, options
        self._journal = Journal(board, volume, path, options)
        self._facts: dict[int, Fact] = {}
        self._journal_lines = 0
        self.next_id = 1
        self.is_durable = self._is_read_only = False

    def load(self) -> None:
        self.is_durable = self._journal.open() and self._journal.read(self._replay)
        if not self.is_durable:
            self._is_read_only = self._journal.size() > 0
            fate = "are refused" if self._is_read_only else "last until the next reset"
            self._board.log("E", "facts", f"{self._journal.path} is unusable: new facts {fate}")

    def put(self, fact: Fact) -> bool:
        return self._commit(fact.to_record(), lambda: self._remember(fact))

    def erase(self, fact_id: int) -> bool:
        return self._commit({"erase": fact_id}, lambda: self._facts.pop(fact_id, None))

    def __len__(self) -> int:
        return len(self._facts)

    def __iter__(self) -> Iterator[Fact]:
        return (self._facts[fact_id] for fact_id in sorted(self._facts))

    def has_any_in(self, space: str) -> bool:
        return any(fact.space == space for fact in self._facts.values())

    def find(self, fact_id: int) -> Fact | None:
        return self._facts.get(fact_id)

    def search(self, space: str, query: bytes, limit: int) -> list[Hit]:
        facts = [fact for fact in self if fact.space == space]
        similarities = cosines(query, [fact.vector for fact in facts])
        best = sorted(range(len(facts)), key=similarities.__getitem__, reverse=True)[:limit]
        return [Hit(facts[index].id, similarities[index]) for index in best]

    def _replay(self, record: json.Object, offset: int, length: int) -> bool:
        self._journal_lines += 1
        if (erased := json.integer(record, "erase")) is not None:
            self._facts.pop(erased, None)
        elif json.integer(record, "id") is not None:
            self._remember(Fact.from_record(record))
        return True

    def _remember(self, fact: Fact) -> None:
        self.next_id = max(self.next_id, fact.id + 1)
        self._facts[fact.id] = fact

    def _rewrite(self) -> bool:
        saved = self._journal.rewrite(fact.to_record() for fact in self)
        if saved:
            self._journal_lines = len(self)
        return saved

    def _commit(self, record: json.Object, apply: Callable[[], object]) -> bool:
        if self._is_read_only:
            return False
        appends = self.is_durable and self._options.atomic_saves
        if appends and self._journal.append(json.dump(record)) is None:
            return False
        apply()
        if not appends:
            return not self.is_durable or self._rewrite()
        self._journal_lines += 1
        if self._journal_lines > 2 * len(self) + _SPARE_LINES:
            self._rewrite()
        return True
