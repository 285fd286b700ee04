"""The board's sizes and costs. `n16r8.toml` gives each one's source."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Profile:
    flash_bytes: int
    psram: int
    card_bytes: int
    internal_heap: int
    ballast: int
    chip_ram_budget: int
    small_objects: int
    large_objects: int
    socket_bytes: int
    tls_record_buffer: int
    tls_send_buffer: int
    tls_session_state: int
    tls_handshake_state: int
    tls_host_excess: int
    tls_stream_objects: int
    tls_handshake_us: int
    flash_read_ns_per_byte: int
    flash_program_ns_per_byte: int
    flash_erase_us: int
    nvs_write_us: int
    card_access_us: int
    card_read_ns_per_byte: int
    card_write_ns_per_byte: int


@cache
def n16r8() -> Profile:
    table = tomllib.loads(Path(__file__).with_name("n16r8.toml").read_text(encoding="utf-8"))
    return Profile(**{name: entry["value"] for name, entry in table.items()})
