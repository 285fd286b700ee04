"""The steps of a long scenario, which are read again when their turn comes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from nimbus_emu.language.step import Step


class LongSteps(Sequence[Step]):
    def __init__(self, read: Callable[[], Iterator[Step]]) -> None:
        self._read = read
        # Enough of them to tell what the scenario needs.
        self.typical: list[Step] = []
        self.verbs: Counter[str] = Counter()

    def __iter__(self) -> Iterator[Step]:
        return self._read()

    def __len__(self) -> int:
        return self.verbs.total()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [*self][index]
        return next(islice(self, range(len(self))[index], None))


def typical_of(steps: Sequence[Step]) -> Sequence[Step]:
    return steps.typical if isinstance(steps, LongSteps) else steps


def verbs_of(steps: Sequence[Step]) -> Counter[str]:
    return steps.verbs if isinstance(steps, LongSteps) else Counter(step.verb for step in steps)
