"""The firmware's options: choices that each once caused a fault. The defaults are safe."""

from typing import Annotated, Literal

from pydantic import Field

from nimbus_emu.scenario.values import Node, Size

HeapSize = Annotated[Size, Field(le=8_388_608)]


class FirmwareOptions(Node):
    tls_memory: Literal["psram", "internal"] = "psram"
    console_turn: Literal["turn_task", "main_loop"] = "turn_task"
    turn_floor: HeapSize = 52_000
    recall_floor: HeapSize = 52_000
    loop_floor: HeapSize = 56_000
    make_parent_dirs: bool = True
    atomic_saves: bool = True
    turn_stack: Annotated[Size, Field(ge=1024, le=65_536)] = 24_576
    history_scan: Literal["newest", "whole"] = "newest"
    status_lock: Literal["store", "writer"] = "store"
    tls_slots: Annotated[int, Field(ge=1, le=2)] = 1
    scratchpad_type: Literal["blob", "string"] = "blob"
    telegram_progress: Literal["nvs", "ram"] = "nvs"
    provider_timeout_s: Annotated[int, Field(ge=1, le=120)] = 120
