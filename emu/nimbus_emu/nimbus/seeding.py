"""Writes the files of a device that has been in use, in the formats of docs/firmware/storage.md."""

import base64
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Protocol, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from nimbus_emu.language.document import DEFAULT_START
from nimbus_emu.language.values import Duration, Node, Size, Text, parse_text, problem
from nimbus_emu.nimbus.embedder import Embedder
from nimbus_emu.nimbus.stand_ins import embedder_named
from nimbus_emu.plugins import Project, current_project
from nimbus_emu.services.telegram.people import OWNER_CHAT

_DAY = 86_400
_MAGICS = {"png": b"\x89PNG", "jpg": b"\xff\xd8\xff", "jpeg": b"\xff\xd8\xff"}
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


_SEEDED_MESSAGES_MAX = 500_000


class SeededFact(Node):
    content: Text = Field(min_length=1, max_length=Project().limit("fact_content"))
    """The fact's text."""
    importance: float = Field(default=0.5, ge=0, le=1)
    """Its importance, from 0 to 1."""
    permanent: bool = False
    """Whether it is pinned."""
    creator: bool = False
    """Whether the owner added it on the dashboard."""
    age: Duration = 0
    """How long before the scenario it was stored."""


class SeededFile(Node):
    size: Annotated[Size, Field(ge=16, le=8 * 2**20)]
    """The size of an invented file, up to 8 MiB."""


def _text_or_file(value: Any) -> "str | SeededFile":
    """A plain union would report only why the value is no text."""
    return (
        SeededFile.model_validate(value)
        if isinstance(value, dict | SeededFile)
        else parse_text(value)
    )


FileContent = Annotated[Text | SeededFile, BeforeValidator(_text_or_file)]


class SeededHistory(Node):
    days: int = Field(ge=1, le=3650)
    """How many days it covers."""
    messages_per_day: int = Field(default=20, ge=1, le=100_000)
    """How many messages each day has."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.days * self.messages_per_day > _SEEDED_MESSAGES_MAX:
            raise problem(f"more than the limit of {_SEEDED_MESSAGES_MAX:,} messages")
        return self


class Seeds(Protocol):
    sd: bool
    clock: int | None
    memories: int | list[SeededFact]
    history: SeededHistory | None
    files: dict[str, str | SeededFile]
    embedder: Literal["words", "minilm"]


def _journal(records: Iterable[dict[str, Any]]) -> bytes:
    lines = (
        json.dumps(record, ensure_ascii=False, separators=(",", ":"))
        for record in ({"version": 1}, *records)
    )
    return "".join(line + "\n" for line in lines).encode()


def _invented(count: int) -> Iterator[SeededFact]:
    """Each with words of its own, so that none is another's duplicate."""
    chance = random.Random(0)
    for number in range(1, count + 1):
        words = ("".join(chance.choices(_SYLLABLES, k=3)) for _ in range(3))
        yield SeededFact.model_construct(content=f"Fact {number} is about {' '.join(words)}")


def _fact_record(number: int, fact: SeededFact, now: int, embed: Embedder) -> dict[str, Any]:
    label = current_project().data("settings.json")["embedding"]["default"]
    vector = embed(fact.content, int(label.partition("/")[0]))
    quantised = np.floor(vector / np.abs(vector).max() * 127 + 0.5).astype(np.int8)
    return {
        "id": number,
        "space": "owner",
        "source": "seed",
        "content": fact.content,
        "importance": fact.importance,
        "ttl": 720,
        "created": now - fact.age // 1_000_000,
        "permanent": fact.permanent,
        "creator": fact.creator,
        "embedding": label,
        "vector": base64.b64encode(quantised.tobytes()).decode(),
    }


def _history_rows(history: SeededHistory, now: int) -> Iterator[dict[str, Any]]:
    first_midnight = (now // _DAY - history.days) * _DAY
    for index in range(history.days * history.messages_per_day):
        yield {
            "id": index + 1,
            "sid": str(OWNER_CHAT),
            "ts": first_midnight + index * _DAY // history.messages_per_day,
            "role": "assistant" if index % 2 else "user",
            "kind": "message",
            "text": f"Seeded message #{index + 1}.",
        }


def _content(name: str, given: str | SeededFile) -> bytes:
    if isinstance(given, str):
        return given.encode()
    magic = _MAGICS.get(name.rpartition(".")[2], b"")
    return magic + random.Random(0).randbytes(given.size - len(magic))


def seeded_files(device: Seeds) -> dict[str, bytes]:
    root, now = "/mem" if device.sd else "/data", device.clock or DEFAULT_START
    limit = current_project().limit
    journals: dict[str, list[dict[str, Any]]] = defaultdict(list)
    facts = _invented(device.memories) if isinstance(device.memories, int) else device.memories
    for number, fact in enumerate(facts, 1):
        journals[f"{root}/vectors.jsonl"].append(
            _fact_record(number, fact, now, embedder_named(device.embedder))
        )
    rows = list(_history_rows(device.history, now)) if device.history else []
    for row in rows if device.sd else rows[-limit("flash_history_rows") :]:
        day = f"{datetime.fromtimestamp(row['ts'], UTC):%Y-%m-%d}"
        name = day if device.sd else f"{(row['id'] - 1) // limit('flash_segment_rows') + 1:08}"
        journals[f"{root}/episodic/{name}.jsonl"].append(row)
    files = {f"{root}/files/{name}": _content(name, given) for name, given in device.files.items()}
    return {path: _journal(records) for path, records in journals.items()} | files
