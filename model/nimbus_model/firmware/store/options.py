"""Choices that each once caused a fault in the field, and the test bench's heap settings."""

from dataclasses import dataclass, fields
from typing import Self

from nimbus_model.board.nvs import Nvs
from nimbus_model.firmware.util import json


@dataclass(frozen=True)
class Options:
    tls_memory: str = "psram"
    console_turn: str = "turn_task"
    turn_floor: int = 52_000
    recall_floor: int = 52_000
    loop_floor: int = 56_000
    make_parent_dirs: bool = True
    atomic_saves: bool = True
    turn_stack: int = 24_576
    history_scan: str = "newest"
    status_lock: str = "store"
    tls_slots: int = 1
    scratchpad_type: str = "blob"
    telegram_progress: str = "nvs"
    provider_timeout_s: int = 120
    ballast: int = 0
    free_heap: int | None = None
    largest_block: int | None = None

    @classmethod
    def load(cls, nvs: Nvs) -> Self:
        stored = json.parse(nvs.get("nimbus", "options"))
        values = {field.name: json.get(stored, field.name) for field in fields(cls)}
        return cls(**{name: value for name, value in values.items() if value is not None})
