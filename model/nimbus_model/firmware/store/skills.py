"""Reusable instructions for sub-agents. One that the agent wrote is inert until it is approved."""

from typing import NamedTuple

from nimbus_model.board.kernel import Kernel, Mutex
from nimbus_model.board.volume import Volume
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.store.shelf import Shelf, is_plain_name, read_part
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import byte_length, trim

ID_MAX = 23
_TEXT_MAX = 8192
_SKILLS_MAX = 32
_PENDING_MAX = 4
_FILE_MAX = 64 * 1024


class Skill(NamedTuple):
    id: str
    text: str
    is_agents: bool = True
    is_approved: bool = False

    def to_json(self) -> json.Object:
        author = "agent" if self.is_agents else "owner"
        return {"id": self.id, "created_by": author, "approved": self.is_approved}

    def check(self) -> str:
        if not is_plain_name(self.id, ID_MAX):
            return "an id has up to 23 of a-z, 0-9, - and _"
        fits = trim(self.text) and byte_length(self.text) <= _TEXT_MAX
        return "" if fits else "md has 1 to 8192 bytes"


class Skills:
    def __init__(self, card: Volume, options: Options, kernel: Kernel) -> None:
        self._shelf, self._options = Shelf(card, "/mem/skills"), options
        # A file changes its name while it is replaced, and a reader would miss it.
        self._lock = Mutex(kernel)

    def has(self, name: str) -> bool:
        return is_plain_name(name, ID_MAX) and not self._shelf.surely_lacks(name)

    def find(self, name: str) -> Skill | None:
        with self._lock:
            file = self._shelf.find(name) if is_plain_name(name, ID_MAX) else None
            stored = json.parse((file and read_part(file, 0, _FILE_MAX)) or b"")
        if json.integer(stored, "version") != 1:
            return None
        is_agents = json.text(stored, "created_by") != "owner"
        return Skill(name, json.text(stored, "md"), is_agents, stored.get("approved") is True)

    def all(self) -> list[Skill]:
        return list(filter(None, map(self.find, self._shelf.names())))

    def save(self, skill: Skill) -> str:
        others = [self.find(name) for name in self._shelf.names() if name != skill.id]
        if len(others) >= _SKILLS_MAX:
            return "the store holds its 32 skills; delete one"
        pending = sum(not (each and each.is_approved) for each in others)
        if not skill.is_approved and pending >= _PENDING_MAX:
            return "4 skills already await approval"
        content = json.dump({"version": 1, **skill.to_json(), "md": skill.text})
        with self._lock:
            is_stored = self._shelf.put(skill.id, content, self._options)
        return "" if is_stored else "it could not be stored"

    def remove(self, name: str) -> bool:
        with self._lock:
            return self.has(name) and self._shelf.remove(name)
