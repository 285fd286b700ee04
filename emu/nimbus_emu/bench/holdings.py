"""What a device holds for its owner, and what a fault may have done to it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

from nimbus_emu.bench.checks import show
from nimbus_emu.language.matching import find_mismatch


@dataclass
class Holdings:
    # After a fault, each item must be wholly as before the step or as after it.
    items: dict[str, Any] = field(default_factory=dict)
    messages: Counter[str] = field(default_factory=Counter)

    def damage(self, before: Self, after: Self, was_acknowledged: bool) -> Iterator[str]:
        """`before` and `after` are what the device holds around the step when nothing fails."""
        allowed = [after] if was_acknowledged else [before, after]
        for name in sorted({*self.items, *before.items, *after.items}):
            value, expected = self.items.get(name), [each.items.get(name) for each in allowed]
            if value not in expected:
                wanted = " or ".join(dict.fromkeys(map(show, expected)))
                state = "is lost" if value is None else f"is {show(value)}, not {wanted}"
                yield f"{name} {state}"
        for message in self.lost_messages(allowed[0].messages & after.messages):
            yield f"the history has lost {show(message)}"

    def lost_messages(self, expected: Counter[str]) -> Iterable[str]:
        return expected - self.messages

    def without_extras(self, asked: str, before: Self, after: Self) -> Self:
        """A second attempt may store what the step `asked` for, which the first was to fail at."""
        new = self.items.keys() - before.items.keys() - after.items.keys()
        extras = {
            name for name in new if (quoted := name.partition('"')[2]) and quoted[:-1] in asked
        }
        return replace(self, items={name: self.items[name] for name in self.items.keys() - extras})

    def lost_from(self, shown: Self, shows_all: bool) -> Iterator[str]:
        """`shown` is what the device said that it held, just before it lost its power."""
        if not shows_all:
            shown = replace(shown, items=self.items | shown.items)
        return (f"{each} after a power cut" for each in self.damage(shown, shown, True))

    def broken(self, promises: Iterable[str]) -> Iterator[str]:
        for text in promises:
            if not self.mentions(text):
                yield f"the device acknowledged {show(text)}, but does not hold it"

    def mentions(self, text: str) -> bool:
        held = [*self.items.values(), *self.messages]
        in_a_name = show(text)[1:-1]
        return not find_mismatch({"contains": text}, held) or any(
            in_a_name in name for name in self.items
        )
