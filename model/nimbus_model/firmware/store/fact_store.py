"""Facts in RAM, backed by a journal in which a later line for an id replaces an earlier one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from nimbus_model.board.board import Board
from nimbus_model.firmware.store.fact import Fact, FactState, cosines
from nimbus_model.firmware.store.journal import Journal
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json

_SPARE_LINES = 64

Filter = Callable[[Fact], bool]


class Hit(NamedTuple):
    id: int
    similarity: float


class FactStore:
    def __init__(
        self, board: Board, journal: Journal, spill: Journal | None, options: Options
    ) -> None:
        self._board, self._journal, self._spill, self._options = board, journal, spill, options
        self._facts: dict[int, Fact] = {}
        self._journal_lines = 0
        self.next_id = 1
        self.is_durable = self.is_spilling = self._is_read_only = self.is_loaded = False

    @property
    def size(self) -> int:
        return len(self._facts)

    def stored_bytes(self) -> int:
        return self._journal.size()

    def load(self) -> None:
        journal, spill = self._journal, self._spill
        is_open = self.is_loaded = journal.open() and journal.read(self._replay)
        self._is_read_only = not is_open and journal.size() > 0
        if spill and spill.size() > 0:
            self.is_spilling = True
            self._is_read_only |= not (spill.open() and spill.read(self._replay))
        if spill and not is_open and not self._is_read_only:
            self.is_spilling = spill.open()
        self.is_durable = not self._is_read_only and (is_open or self.is_spilling)
        if not self.is_durable:
            fate = "are refused" if self._is_read_only else "last until the next reset"
            self._board.log("E", "facts", f"{journal.path} is unusable: new facts {fate}")

    def put(self, fact: Fact, displaced: Fact | None = None) -> bool:
        """One write stores the fact and erases the displaced one, so both happen or neither."""

        def apply() -> None:
            if displaced:
                del self._facts[displaced.id]
            self._remember(fact)

        erasure = [{"erase": displaced.id}] if displaced else []
        return self._commit([fact.to_record(), *erasure], apply)

    def erase(self, ids: list[int]) -> bool:
        records = [{"erase": each} for each in ids]
        return not ids or self._commit(
            records, lambda: [self._facts.pop(each, None) for each in ids]
        )

    def change_all(self, change: Callable[[FactState], FactState]) -> bool:
        if self._is_read_only or (self.is_spilling and not self._drain_spill()):
            return False
        changed = [replace(fact, state=change(fact.state)) for fact in self]
        if self.is_durable and not self._journal.rewrite(fact.to_record() for fact in changed):
            return False
        self._facts, self._journal_lines = {fact.id: fact for fact in changed}, len(changed)
        return True

    def compact(self) -> bool:
        return self.change_all(lambda state: state)

    def __iter__(self) -> Iterator[Fact]:
        return (self._facts[fact_id] for fact_id in sorted(self._facts))

    def ids_where(self, wanted: Filter) -> list[int]:
        return [fact.id for fact in self if wanted(fact)]

    def find(self, fact_id: int) -> Fact | None:
        return self._facts.get(fact_id)

    def search(self, wanted: Filter, query: bytes, limit: int) -> list[Hit]:
        facts = list(filter(wanted, self))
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

    def _drain_spill(self) -> bool:
        assert self._spill
        copied = self._journal.open()

        def copy_line(record: json.Object, offset: int, length: int) -> bool:
            nonlocal copied
            copied = self._journal.append(json.dump(json.copy(record))) is not None
            return copied

        if not (copied and self._spill.read(copy_line) and copied):
            return False
        self.is_loaded = self.is_loaded or self._journal.read(self._replay)
        self.is_spilling = not (self.is_loaded and self._spill.remove())
        return not self.is_spilling

    def _append(self, lines: bytes) -> bool:
        if (not self.is_spilling or self._drain_spill()) and self._journal.append(
            lines
        ) is not None:
            return True
        if not self._spill or not self._spill.open():
            return False
        self.is_spilling = True
        return self._spill.append(lines) is not None

    def _commit(self, records: list[json.Object], apply: Callable[[], object]) -> bool:
        appends = self.is_durable and self._options.atomic_saves
        if self._is_read_only or (
            appends and not self._append(b"\n".join(map(json.dump, records)))
        ):
            return False
        apply()
        if not appends:
            return self.compact()
        self._journal_lines += len(records)
        if self._journal_lines > 2 * self.size + _SPARE_LINES and not self.is_spilling:
            self.compact()
        return True
