"""One long-term memory, and its line in a journal."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import limit
from nimbus_model.firmware.util.base64 import from_base64, to_base64
from nimbus_model.firmware.util.text import byte_length, cap_utf8, parse_integer

CONTENT_MAX = limit("fact_content")
METADATA_MAX = 512
NO_EXPIRY = -1
DEFAULT_TTL_HOURS = 720
TYPES = ("fact", "identity", "decision", "preference", "goal", "event", "observation")
_LABEL_MAX = 80


def quantise(floats: list[json.Json]) -> bytes:
    values = np.array([item if type(item) in (int, float) else 0 for item in floats], dtype=float)
    values = np.nan_to_num(values)
    largest = np.abs(values).max(initial=0)
    return np.floor(values / largest * 127 + 0.5).astype(np.int8).tobytes() if largest else b""


def cosines(query: bytes, vectors: list[bytes]) -> list[float]:
    """Every sum is a small whole number, so floats give exactly what the C++ integers give."""
    joined = b"".join(row if len(row) == len(query) else bytes(len(query)) for row in vectors)
    rows = np.frombuffer(joined, np.int8).reshape(len(vectors), len(query)).astype(float)
    asked = np.frombuffer(query, np.int8).astype(float)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows) * (asked @ asked))
    similarities: list[float] = (
        np.einsum("ij,j->i", rows, asked) / np.maximum(lengths, 1)
    ).tolist()
    return similarities


def round_importance(importance: float) -> float:
    return math.floor(importance * 1e6 + 0.5) / 1e6


def fact_name(number: int) -> str:
    return f"m{number}"


def fact_id(name: str) -> int:
    return (parse_integer(name[1:]) or 0) if name.startswith("m") else 0


@dataclass(frozen=True)
class FactState:
    importance: float = 0.5
    ttl_hours: int = DEFAULT_TTL_HOURS
    created: int = 0
    permanent: bool = False
    creator: bool = False
    type: str = "fact"

    @property
    def is_protected(self) -> bool:
        return self.permanent or self.creator


@dataclass(frozen=True)
class Fact:
    id: int
    space: str
    source: str
    embedding: str
    content: str
    vector: bytes
    state: FactState
    metadata: str = ""

    @classmethod
    def from_record(cls, record: json.Object) -> Self:
        importance, ttl = json.number(record, "importance"), json.integer(record, "ttl")
        state = FactState(
            0.5 if importance is None else max(0, min(importance, 1)),
            DEFAULT_TTL_HOURS if ttl is None else ttl,
            json.integer(record, "created") or 0,
            json.boolean(record, "permanent") or False,
            json.boolean(record, "creator") or False,
            record["type"] if record.get("type") in TYPES else "fact",
        )
        metadata = json.text(record, "metadata")
        return cls(
            json.integer(record, "id") or 0,
            cap_utf8(json.text(record, "space"), _LABEL_MAX),
            cap_utf8(json.text(record, "source"), _LABEL_MAX),
            cap_utf8(json.text(record, "embedding"), _LABEL_MAX),
            cap_utf8(json.text(record, "content"), CONTENT_MAX),
            from_base64(json.text(record, "vector")),
            state,
            metadata if byte_length(metadata) <= METADATA_MAX else "",
        )

    def with_state(self, **changes: Any) -> Self:
        return replace(self, state=replace(self.state, **changes))

    def to_record(self) -> json.Object:
        return {
            "id": self.id,
            "space": self.space,
            "source": self.source,
            "content": self.content,
            "importance": json.printed(self.state.importance),
            "ttl": self.state.ttl_hours,
            "created": self.state.created,
            "permanent": self.state.permanent,
            "creator": self.state.creator,
            "embedding": self.embedding,
            "vector": to_base64(self.vector),
            **({} if self.state.type == "fact" else {"type": self.state.type}),
            **({"metadata": self.metadata} if self.metadata else {}),
        }
