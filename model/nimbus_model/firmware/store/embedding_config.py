"""Which model makes the vectors, and how long they are."""

from typing import NamedTuple, Self

from nimbus_model.firmware.store.settings import Settings
from nimbus_model.firmware.util.text import parse_integer

DIMENSIONS = range(16, 1537)


class EmbeddingConfig(NamedTuple):
    model: str
    dimensions: int

    @classmethod
    def load(cls, settings: Settings) -> Self:
        dimensions, _, model = settings.get("embedding").partition("/")
        return cls(model, parse_integer(dimensions) or 0)

    @property
    def label(self) -> str:
        return f"{self.dimensions}/{self.model}"

    def save(self, settings: Settings) -> bool:
        return settings.set("embedding", self.label)

    def to_json(self) -> dict[str, object]:
        return {"provider": "openai", "model": self.model, "dims": self.dimensions}
