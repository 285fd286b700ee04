"""The keys of a scenario's `device` that only Nimbus has."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    TypeAdapter,
    model_validator,
)

from nimbus_emu.language.document import BaseDevice
from nimbus_emu.language.values import Size, Text, as_list, problem
from nimbus_emu.nimbus.firmware_options import OfTheFirmware, options_model
from nimbus_emu.nimbus.seeding import (
    FileContent,
    SeededFact,
    SeededHistory,
    seeded_files,
)
from nimbus_emu.nimbus.settings import Settings
from nimbus_emu.plugins import current_project
from nimbus_emu.targets.base import Capability, Hardware

_PLAIN_NAME = r"[a-z0-9_-][a-z0-9_.-]{0,%d}(?<!\.)"
_CHIP_SEND_BUFFER, _FULL_TLS_RECORD = 4096, 16_384
TurnProvider = Literal["openai", "anthropic", "custom"]
_FACT_LIST = TypeAdapter(list[SeededFact], config=ConfigDict(defer_build=True))


def _parse_memories(value: Any) -> int | list[SeededFact]:
    if isinstance(value, list):
        return _FACT_LIST.validate_python(
            [each if isinstance(each, dict) else {"content": each} for each in value]
        )
    if type(value) is not int or not 0 <= value <= 5000:
        raise problem("expected a list of facts, or how many to invent, up to 5000")
    return value


class Device(BaseDevice):
    free_heap: Annotated[Size, Field(le=160_000)] | None = None
    """Forces the free internal heap at rest, which is otherwise about 63,000 bytes."""
    largest_block: Annotated[Size, Field(ge=256, le=160_000)] | None = None
    """Fragments the internal heap into blocks no larger than this."""
    tls_send_buffer: Annotated[Size, Field(ge=512, le=_FULL_TLS_RECORD)] | None = None
    """What each TLS session holds for sending. The default is the chip's 4,096 bytes. It is 16,384
    with `psram: false`, and with `free_heap`, `tls_memory: internal` and `tls_slots: 2`
    together."""
    allow: list[Text] = []
    """Senders besides the owner, and groups, that are on the Telegram allow-list. In pytest's
    fixture, give a group by its negative id."""
    memories: Annotated[
        int | list[SeededFact],
        PlainValidator(_parse_memories, json_schema_input_type=int | list[str | SeededFact]),
    ] = 0
    """Facts that it already holds: how many to invent, or a list of texts or mappings."""
    history: SeededHistory | None = None
    """The owner's chat before the scenario. Each message is `Seeded message #<number>.`"""
    embedder: Literal["words", "minilm"] = "words"
    """What answers embedding requests: shared words, or the model all-MiniLM-L6-v2."""
    provider: Annotated[
        list[TurnProvider],
        Field(min_length=1),
        BeforeValidator(as_list, json_schema_input_type=TurnProvider | list[TurnProvider]),
    ] = ["openai"]
    """Who takes the turns. A list gives the order of failover."""
    files: dict[str, FileContent] = {}
    """What its file store holds, by project/name: a text, or {size}."""
    settings: Settings = {}
    """What the owner has set, by the names of POST /api/orch, except addresses."""
    options: Annotated[Any, OfTheFirmware()] = Field(default_factory=lambda: options_model()())
    """The firmware's options, as its `data/options.json` declares them."""
    _groups: frozenset[str] = frozenset()

    @property
    def groups(self) -> frozenset[str]:
        """The names that the scenario's turns use for a group."""
        return self._groups

    @property
    def unusual_send_buffer(self) -> int | None:
        """None for the chip's own size."""
        options = self.options
        has_sized_slots = self.free_heap and (options.tls_memory, options.tls_slots) == (
            "internal",
            2,
        )
        # Scenarios of these two kinds count on sessions of 38 KB to run out of memory.
        default = _FULL_TLS_RECORD if has_sized_slots or not self.psram else _CHIP_SEND_BUFFER
        size = self.tls_send_buffer or default
        return None if size == _CHIP_SEND_BUFFER else size

    def hardware(self, seed: int, beside: Path) -> Hardware:
        files, send_buffer = seeded_files(self), self.unusual_send_buffer
        return replace(super().hardware(seed, beside), files=files, tls_send_buffer=send_buffer)

    def needs(self) -> Iterator[str]:
        yield from super().needs()
        if self.memories or self.history or self.files:
            yield Capability.FLASH
        if self.unusual_send_buffer:
            yield Capability.EXACT_HEAP

    def with_groups(self, groups: frozenset[str]) -> Self:
        self._groups = groups
        return self

    @model_validator(mode="after")
    def _check(self) -> Self:
        limit = current_project().limit
        plain = "/".join(_PLAIN_NAME % (limit(part) - 1) for part in ("project_name", "file_name"))
        for name in self.files:
            if not self.sd or not re.fullmatch(plain, name):
                needs = "a card, and a name like notes/plan.md"
                raise problem(f"a stored file needs {needs}", "files", name)
        if self.state and (self.memories or self.history or self.files):
            raise problem(
                "seeded data would replace what is in `state`; give one or the other", "state"
            )
        if self.flash in ("blank", "corrupt") and not self.sd and (self.memories or self.history):
            raise problem(f"without a card, `{self.flash}` would destroy the seeded data", "flash")
        count = self.memories if isinstance(self.memories, int) else len(self.memories)
        if count > (most := limit("flash_facts")) and not self.sd:
            raise problem(f"without a card the device holds at most {most} facts", "memories")
        return self
