"""Makes a conversation as small as it can be while it still shows the same fault."""

from collections.abc import Callable, Iterator
from typing import Any

Data = dict[str, Any]

_TRIES_MAX = 250
_LONG_TEXT = 12
# Half of a name, a path or a date is another request, and not a smaller one.
_WHOLE = ("tool", "post", "put", "delete", "clock", "fault")


def _smaller(value: Any) -> Iterator[Any]:
    """Variants that lack one part, the largest cuts first."""
    if isinstance(value, list):
        for at in reversed(range(len(value))):
            yield value[:at] + value[at + 1 :]
        for at, item in enumerate(value):
            yield from ([*value[:at], part, *value[at + 1 :]] for part in _smaller(item))
    elif isinstance(value, dict):
        for key in value:
            yield {name: part for name, part in value.items() if name != key}
        for key in (key for key in value if key not in _WHOLE):
            yield from ({**value, key: part} for part in _smaller(value[key]))
    elif isinstance(value, str) and len(value) > _LONG_TEXT:
        half = len(value) // 2
        yield from ("a", value[:half], value[half:])


def _variants(conversation: Data) -> Iterator[Data]:
    for key in ("steps", "device"):
        yield from ({**conversation, key: part} for part in _smaller(conversation[key]))


def shrink(conversation: Data, still_fails: Callable[[Data], bool]) -> Data:
    """Ends when no single cut keeps the fault, or the tries are used up."""
    tries, has_shrunk = 0, True
    while has_shrunk:
        has_shrunk, at = False, 0
        variants = list(_variants(conversation))
        # After a cut it goes on from the same place: the cuts before it have just failed.
        while at < len(variants) and tries < _TRIES_MAX:
            tries += 1
            if still_fails(variants[at]):
                conversation, has_shrunk = variants[at], True
                variants = list(_variants(conversation))
            else:
                at += 1
    return conversation
