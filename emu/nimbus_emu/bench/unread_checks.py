"""Notices a key of `expect` that a verb has accepted and never looked at."""

from functools import cache
from typing import Any

from pydantic import BaseModel

from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expect import Expect

_UNREAD = "_unread_keys"


@cache
def _watched(kind: type[BaseModel]) -> type[BaseModel]:
    def note_reading(self: BaseModel, name: str) -> Any:
        unread = object.__getattribute__(self, "__dict__").get(_UNREAD, set())
        # Going through all its fields, as `model_dump` does, reads them all.
        unread.clear() if name == "__dict__" else unread.discard(name)
        return object.__getattribute__(self, name)

    return type(kind.__name__, (kind,), {"__getattribute__": note_reading, "__module__": __name__})


class UnreadChecks:
    def __init__(self) -> None:
        self._open: dict[Location, set[str]] = {}

    def watching(self, body: Any, at: Location) -> Any:
        """A copy of a step's body that notes what is read of its `expect`."""
        expect = getattr(body, "expect", None)
        if not isinstance(body, BaseModel) or not isinstance(expect, BaseModel):
            return body
        unread = expect.model_fields_set & type(expect).model_fields.keys()
        # The runner, not the verb, checks the keys that every step has.
        unread -= Expect.model_fields.keys() if isinstance(expect, Expect) else set()
        if not unread:
            return body
        self._open = {place: keys for place, keys in self._open.items() if keys}
        self._open.setdefault(at, unread)
        copy = expect.model_copy()
        vars(copy)[_UNREAD] = unread
        object.__setattr__(copy, "__class__", _watched(type(expect)))
        return body.model_copy(update={"expect": copy})

    def finish(self) -> None:
        """Not sooner, because a verb may leave a check to its own `finish`."""
        for at, keys in self._open.items():
            for key in sorted(name.rstrip("_") for name in keys):
                raise CheckFailed(f"the step never checked its `{key}`", (*at, "expect", key))
