"""Writes the files of a device that has been in use, in the formats of docs/storage.md."""

import base64
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

import numpy as np

from nimbus_emu.scenario.document import (
    DEFAULT_START,
    Device,
    SeededFact,
    SeededFile,
    SeededHistory,
)
from nimbus_emu.standins.embedder import Embedder
from nimbus_emu.standins.services import OWNER_CHAT, embedder_named

_DIMENSIONS = 256
_DAY = 86_400
_FLASH_SEGMENT_ROWS = 100
_FLASH_ROWS = 500
_MAGICS = {"png": b"\x89PNG", "jpg": b"\xff\xd8\xff", "jpeg": b"\xff\xd8\xff"}
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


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
    vector = embed(fact.content, _DIMENSIONS)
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
        "embedding": f"{_DIMENSIONS}/text-embedding-3-small",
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


def seeded_files(device: Device) -> dict[str, bytes]:
    root, now = "/mem" if device.sd else "/data", device.clock or DEFAULT_START
    journals: dict[str, list[dict[str, Any]]] = defaultdict(list)
    facts = _invented(device.memories) if isinstance(device.memories, int) else device.memories
    for number, fact in enumerate(facts, 1):
        journals[f"{root}/vectors.jsonl"].append(
            _fact_record(number, fact, now, embedder_named(device.embedder))
        )
    rows = list(_history_rows(device.history, now)) if device.history else []
    for row in rows if device.sd else rows[-_FLASH_ROWS:]:
        day = f"{datetime.fromtimestamp(row['ts'], UTC):%Y-%m-%d}"
        name = day if device.sd else f"{(row['id'] - 1) // _FLASH_SEGMENT_ROWS + 1:08}"
        journals[f"{root}/episodic/{name}.jsonl"].append(row)
    files = {f"{root}/files/{name}": _content(name, given) for name, given in device.files.items()}
    return {path: _journal(records) for path, records in journals.items()} | files
