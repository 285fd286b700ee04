"""Choices that each once caused a fault in the field, and the test bench's heap settings."""

from dataclasses import dataclass, fields
from typing import Self

from nimbus_model.board.nvs import Nvs
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import json_asset

_DEFAULTS = {name: rules["default"] for name, rules in json_asset("options.json").items()}


@dataclass(frozen=True)
class Options:
    tls_memory: str = _DEFAULTS["tls_memory"]
    console_turn: str = _DEFAULTS["console_turn"]
    turn_floor: int = _DEFAULTS["turn_floor"]
    recall_floor: int = _DEFAULTS["recall_floor"]
    loop_floor: int = _DEFAULTS["loop_floor"]
    make_parent_dirs: bool = _DEFAULTS["make_parent_dirs"]
    atomic_saves: bool = _DEFAULTS["atomic_saves"]
    turn_stack: int = _DEFAULTS["turn_stack"]
    history_scan: str = _DEFAULTS["history_scan"]
    status_lock: str = _DEFAULTS["status_lock"]
    tls_slots: int = _DEFAULTS["tls_slots"]
    scratchpad_type: str = _DEFAULTS["scratchpad_type"]
    telegram_progress: str = _DEFAULTS["telegram_progress"]
    provider_timeout_s: int = _DEFAULTS["provider_timeout_s"]
    ballast: int = 0
    free_heap: int | None = None
    largest_block: int | None = None

    @classmethod
    def load(cls, nvs: Nvs) -> Self:
        stored = json.parse(nvs.get("nimbus", "options"))
        values = {field.name: json.get(stored, field.name) for field in fields(cls)}
        return cls(**{name: value for name, value in values.items() if value is not None})
