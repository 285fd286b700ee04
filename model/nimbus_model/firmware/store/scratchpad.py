"""The agent's goals, in an NVS blob."""

from dataclasses import dataclass, field
from typing import Self

from nimbus_model.board.board import Board
from nimbus_model.board.nvs_format import BLOB, STRING
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import cap_utf8, one_line, repair_utf8, trim

ACTIVE_MAX = 240
ITEM_MAX = 160
TIER_ITEMS = 8
TIER_NAMES = ("short", "mid", "long")

_VERSION_LINE = "v1"
_NVS_TYPES = {"blob": BLOB, "string": STRING}
_TIER_OF_LETTER = {name[0].upper(): name for name in TIER_NAMES}


def _stored_lines(board: Board, options: Options) -> list[str]:
    return repair_utf8(
        board.nvs.get("nimbus", "scratchpad", _NVS_TYPES[options.scratchpad_type])
    ).split("\n")


@dataclass
class Scratchpad:
    active: str = ""
    tiers: dict[str, list[str]] = field(default_factory=lambda: {name: [] for name in TIER_NAMES})

    @classmethod
    def load(cls, board: Board, options: Options) -> Self:
        pad = cls()
        version, *lines = _stored_lines(board, options)
        for line in lines if version == _VERSION_LINE else ():
            if line[:1] == "A":
                pad.set_active(line[1:])
            elif line[:1] in _TIER_OF_LETTER:
                pad.add(_TIER_OF_LETTER[line[0]], line[1:])
        return pad

    def save(self, board: Board, options: Options) -> bool:
        lines = [_VERSION_LINE, "A" + self.active]
        for letter, name in _TIER_OF_LETTER.items():
            lines += [letter + item for item in self.tiers[name]]
        is_ours = _stored_lines(board, options)[0] in ("", _VERSION_LINE)
        data, kind = "\n".join(lines).encode(), _NVS_TYPES[options.scratchpad_type]
        if is_ours and board.nvs.set("nimbus", "scratchpad", data, kind):
            return True
        board.log("E", "scratchpad", "cannot store the scratchpad")
        return False

    def set_active(self, text: str) -> None:
        self.active = one_line(cap_utf8(text, ACTIVE_MAX))

    def add(self, tier: str, item: str) -> bool:
        if not trim(item) or len(self.tiers[tier]) >= TIER_ITEMS:
            return False
        self.tiers[tier].append(one_line(cap_utf8(trim(item), ITEM_MAX)))
        return True

    def goals(self) -> list[str]:
        return [item for tier in self.tiers.values() for item in tier]

    def to_json(self) -> json.Object:
        return {"active": self.active, **self.tiers}
