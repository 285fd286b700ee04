"""How recall and the prompt are tuned. Every value is clamped to its range, whoever sets it."""

from dataclasses import dataclass
from typing import Self

from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util import json

_RANGES: dict[str, tuple[type, float, float]] = {
    "retrieval_count": (int, 1, 100),
    "relevance_threshold": (float, 0, 1),
    "decay_factor": (float, 0.5, 1),
    "max_context_bytes": (int, 0, 65_536),
    "max_vectors": (int, 1, 5000),
}


@dataclass
class MemoryConfig:
    retrieval_count: int = 10
    relevance_threshold: float = 0
    decay_factor: float = 0.95
    max_context_bytes: int = 0
    max_vectors: int = 5000

    @classmethod
    def load(cls, settings: Settings) -> Self:
        config = cls()
        if stored := settings.get("memcfg"):
            config.update(json.parse(stored.encode()))
        return config

    def save(self, settings: Settings) -> bool:
        return settings.set("memcfg", json.dump(self.to_json()).decode())

    def update(self, changes: json.Json) -> int:
        taken = 0
        for name, (kind, lowest, highest) in _RANGES.items():
            if (value := json.number(changes, name)) is not None:
                setattr(self, name, kind(max(lowest, min(value, highest))))
                taken += 1
        if self.max_context_bytes:
            self.max_context_bytes = max(self.max_context_bytes, 4096)
        return taken

    @property
    def prompt_budget(self) -> int:
        return self.max_context_bytes or 32_768

    def to_json(self) -> json.Object:
        return {name: json.printed(getattr(self, name)) for name in _RANGES}
