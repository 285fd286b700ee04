"""An `orch_turn` as the device understood it, and the parser that makes one."""

from collections.abc import Callable
from typing import TypeVar

from nimbus_model.firmware.agent.device_action import validate_device_action
from nimbus_model.firmware.agent.parse_notes import ParseNotes
from nimbus_model.firmware.store import fact, scratchpad
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import lowercase, trim

TTL_HOURS = {"session": 12, "days": 96, "weeks": 504, "months": 2160, "permanent": fact.NO_EXPIRY}

_DEPTH_MAX = 10
_ITEMS_MAX = 6
_DEVICE_ACTIONS_MAX = 32
_MEMORY_MAX = 1200
_LONG_TEXT_MAX = 4095
_ATTACHMENTS_MAX = 4
_ATTACHMENT_MAX = 73
_OPS = ("spawn", "terminate", "tell", "poll", "list")
_OP_FIELDS = {
    "id": 15,
    "task": _LONG_TEXT_MAX,
    "message": _LONG_TEXT_MAX,
    "provider": 15,
    "model": 39,
    "skill": 23,
    "name": 23,
    "project": 24,
}

T = TypeVar("T")


class Turn:
    def __init__(self, text: bytes) -> None:
        root = json.parse(text, _DEPTH_MAX, ignore_trailing=True)
        self.notes = ParseNotes()
        self.reply, self.ask = json.text(root, "reply"), json.text(root, "ask")
        self.error, self.error_field = _find_error(root)
        if self.error:
            return
        self.memory = self.notes.cap(root["memory"], _MEMORY_MAX, "memory")
        self.device = self._list(root, "device", _DEVICE_ACTIONS_MAX, "an object", _device_action)
        self.mem_write = self._list(root, "mem_write", _ITEMS_MAX, "text in content", self._write)
        self.mem_query = self._texts(root, "mem_query", _ITEMS_MAX, _LONG_TEXT_MAX)
        self.session_ops = self._list(root, "session_ops", _ITEMS_MAX, "a known op", self._known_op)
        self.scratchpad = self._scratchpad(root.get("scratchpad"))
        self.spawn = self._list(root, "spawn", _ITEMS_MAX, "text in task", self._legacy_spawn)
        self.awaited = self._texts(root, "await", 1, 15)

    def to_json(self) -> json.Object:
        if self.error:
            field = {"field": self.error_field} if self.error_field else {}
            return {"ok": False, "error": self.error, **field}
        turn = {
            "reply": self.reply,
            "memory": self.memory,
            "ask": self.ask,
            "device": [action for action, _ in self.device],
            "mem_write": self.mem_write,
            "mem_query": self.mem_query,
            "session_ops": self.session_ops,
            "scratchpad": self.scratchpad,
            **({"spawn": self.spawn} if self.spawn else {}),
            **({"await": self.awaited} if self.awaited else {}),
        }
        return {"ok": True, "turn": turn, "notes": self.notes.lines}

    def _list(
        self,
        parent: json.Json,
        field: str,
        limit: int,
        requirement: str,
        parse: Callable[[json.Json, str], T | None],
    ) -> list[T]:
        """`field` is the whole path, of which the last part is the name in `parent`."""
        given = json.get(parent, field.rpartition(".")[2])
        if given is not None and not isinstance(given, list):
            self.notes.add(field, "ignored, not an array")
        kept: list[T] = []
        for index, item in enumerate(json.items(given)):
            where = f"{field}[{index}]"
            if len(kept) == limit:
                self.notes.add(where, f"dropped with all after it, over the limit of {limit}")
                break
            if (parsed := parse(item, where)) is None:
                self.notes.add(where, f"dropped, needs {requirement}")
            else:
                kept.append(parsed)
        return kept

    def _texts(
        self, parent: json.Json, field: str, limit: int, size: int, trimmed: bool = True
    ) -> list[str]:
        def parse(item: json.Json, where: str) -> str | None:
            text = trim(json.text(item)) if trimmed else json.text(item)
            return self.notes.cap(text, size, where) if text else None

        return self._list(parent, field, limit, "text", parse)

    def _write(self, item: json.Json, where: str) -> json.Object | None:
        if not json.text(item, "content"):
            return None
        asked = json.number(item, "importance")
        importance = 0.5 if asked is None else max(0, min(asked, 1))
        if asked not in (None, importance):
            self.notes.add(f"{where}.importance", "clamped to 0..1")
        ttl = json.text(item, "ttl")
        if ttl and ttl not in TTL_HOURS:
            self.notes.add(f"{where}.ttl", "ignored, unknown name")
        kind = json.text(item, "type")
        if kind and kind not in fact.TYPES:
            self.notes.add(f"{where}.type", "ignored, unknown name")
        return {
            "content": self.notes.cap(item["content"], fact.CONTENT_MAX, f"{where}.content"),
            "importance": json.printed(importance),
            "permanent": item.get("permanent") is True,
            **({"ttl": ttl} if ttl in TTL_HOURS else {}),
            **({"type": kind} if kind in fact.TYPES else {}),
        }

    def _known_op(self, item: json.Json, where: str) -> json.Object | None:
        return self._op(item["op"], item, where) if json.text(item, "op") in _OPS else None

    def _legacy_spawn(self, item: json.Json, where: str) -> json.Object | None:
        return self._op("spawn", item, where) if json.text(item, "task") else None

    def _op(self, name: str, item: json.Object, where: str) -> json.Object:
        op: json.Object = {"op": name}
        for field, size in _OP_FIELDS.items():
            op[field] = self.notes.cap(json.text(item, field), size, f"{where}.{field}")
        op["provider"] = lowercase(op["provider"])
        if not op["message"]:
            del op["message"]
        op["attach"] = self._texts(
            item, f"{where}.attach", _ATTACHMENTS_MAX, _ATTACHMENT_MAX, trimmed=False
        )
        return op

    def _scratchpad(self, pad: json.Json) -> json.Object | None:
        if not isinstance(pad, dict):
            if pad is not None:
                self.notes.add("scratchpad", "ignored, not an object")
            return None
        change: json.Object = {"active": None}
        if isinstance(active := pad.get("active"), str):
            change["active"] = self.notes.cap(active, scratchpad.ACTIVE_MAX, "scratchpad.active")
        for name in scratchpad.TIER_NAMES:
            goals = self._texts(
                pad, f"scratchpad.{name}", scratchpad.TIER_ITEMS, scratchpad.ITEM_MAX
            )
            change[name] = goals if isinstance(pad.get(name), list) else None
        return change


def _find_error(root: json.Json) -> tuple[str, str]:
    if not isinstance(root, dict):
        return "JsonError" if root is json.MALFORMED else "NotObject", ""
    for field in ("reply", "memory", "ask"):
        if not isinstance(root.get(field), str):
            return "MissingField" if root.get(field) is None else "WrongType", field
    return "", ""


def _device_action(item: json.Json, where: str) -> tuple[json.Object, json.Object] | None:
    """The action as validated, and as it was asked for."""
    return (validate_device_action(item), item) if isinstance(item, dict) else None
