"""Which model makes the vectors, and how long they are."""

from functools import lru_cache
from typing import NamedTuple, Self

from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util.text import parse_integer

DIMENSIONS = range(16, 4097)


class EmbeddingConfig(NamedTuple):
    model: str
    dimensions: int
    host: str = "openai"

    @classmethod
    @lru_cache(maxsize=8)
    def of_label(cls, label: str) -> Self:
        dimensions, _, rest = label.partition("/")
        host, model = rest.split(" ", 1) if " " in rest else ("openai", rest)
        return cls(model, parse_integer(dimensions) or 0, host)

    @classmethod
    def load(cls, settings: Settings) -> Self:
        label = settings.get("embedding")
        lacks_key = not settings.get("oaiKey") and label == settings.default_of("embedding")
        needs_spare = lacks_key and settings.is_set_up("mistral")
        return cls.of_label(settings.default_of("embeddingSpare") if needs_spare else label)

    @property
    def label(self) -> str:
        return f"{self.dimensions}/{'' if self.host == 'openai' else f'{self.host} '}{self.model}"

    def save(self, settings: Settings) -> bool:
        return settings.set("embedding", self.label)

    def to_json(self) -> dict[str, object]:
        return {"provider": self.host, "model": self.model, "dims": self.dimensions}
