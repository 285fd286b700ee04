"""ESP-IDF's NVS partition format, version 2, read and written whole."""

import struct
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

STRING, BLOB = 0x21, 0x48
_BYTE, _BLOB_CHUNK, _NO_CHUNK = 0x01, 0x42, 0xFF
_PAGE, _ENTRY, _ENTRIES, _BITMAP_AT, _ENTRIES_AT = 4096, 32, 126, 32, 64
_ACTIVE, _FULL, _FREEING = 0xFFFFFFFE, 0xFFFFFFFC, 0xFFFFFFF8
_WRITTEN = 0b10


class Value(NamedTuple):
    type: int
    # For an integer type, its eight raw bytes.
    data: bytes


# By namespace and key.
Contents = dict[tuple[str, str], Value]


class NvsFull(Exception):
    pass


def _crc(data: bytes) -> bytes:
    return struct.pack("<I", zlib.crc32(data, 0xFFFFFFFF))


def _read_page(page: bytes) -> Iterator[tuple[tuple[int, str, int], Value]]:
    states = int.from_bytes(page[_BITMAP_AT:_ENTRIES_AT], "little")
    index = 0
    while index < _ENTRIES:
        at = _ENTRIES_AT + index * _ENTRY
        entry, state = page[at : at + _ENTRY], states >> 2 * index & 3
        index += 1
        if state != _WRITTEN or entry[4:8] != _crc(entry[:4] + entry[8:]):
            continue
        space, kind, span, chunk = entry[:4]
        data = entry[24:]
        if kind in (STRING, _BLOB_CHUNK):
            index += max(span, 1) - 1
            data = page[at + _ENTRY : at + _ENTRY + int.from_bytes(data[:2], "little")]
            if _crc(data) != entry[28:]:
                continue
        yield (space, entry[8:24].split(b"\0")[0].decode("latin-1"), chunk), Value(kind, data)


def decode(partition: bytes) -> Contents:
    by_age = {}
    for at in range(0, len(partition), _PAGE):
        page = partition[at : at + _PAGE]
        state, age = struct.unpack_from("<II", page)
        if state in (_ACTIVE, _FULL, _FREEING) and _crc(page[4:28]) == page[28:32]:
            by_age[age] = page
    items = {name: item for age in sorted(by_age) for name, item in _read_page(by_age[age])}
    spaces = {item.data[0]: key for (space, key, _), item in items.items() if space == 0}
    contents: Contents = {}
    for (space, key, _), (kind, data) in items.items():
        if space not in spaces or kind == _BLOB_CHUNK:
            continue
        if kind == BLOB:
            size, count, first = struct.unpack_from("<IBB", data)
            chunks = (items.get((space, key, first + part)) for part in range(count))
            data = b"".join(chunk.data for chunk in chunks if chunk)
            if len(data) != size:
                continue
        contents[spaces[space], key] = Value(kind, data[:-1] if kind == STRING else data)
    return contents


# Every write encodes the whole partition, of which one entry is new.
@lru_cache(maxsize=128)
def _entry(space: int, kind: int, chunk: int, key: str, body: bytes) -> bytes:
    if kind in (STRING, _BLOB_CHUNK):
        body = struct.pack("<HH", len(body), 0xFFFF) + _crc(body) + body
    span = -(-(24 + len(body)) // _ENTRY)
    head, rest = bytes((space, kind, span, chunk)), key.encode("latin-1").ljust(16, b"\0") + body
    return (head + _crc(head + rest[:24]) + rest).ljust(span * _ENTRY, b"\xff")


class _Writer:
    def __init__(self) -> None:
        self.pages = [bytearray()]

    def add(self, space: int, key: str, value: Value) -> None:
        kind, data = value
        if kind == STRING:
            self._add_entry(space, kind, _NO_CHUNK, key, data + b"\0")
        elif kind == BLOB:
            rest, chunks = data, 0
            while rest or not chunks:
                room = self._reserve(2 * _ENTRY) - _ENTRY
                self._add_entry(space, _BLOB_CHUNK, chunks, key, rest[:room])
                rest, chunks = rest[room:], chunks + 1
            index = struct.pack("<IBBH", len(data), chunks, 0, 0xFFFF)
            self._add_entry(space, kind, _NO_CHUNK, key, index)
        else:
            self._add_entry(space, kind, _NO_CHUNK, key, data)

    def _reserve(self, size: int) -> int:
        if len(self.pages[-1]) + size > _ENTRIES * _ENTRY:
            self.pages.append(bytearray())
        return _ENTRIES * _ENTRY - len(self.pages[-1])

    def _add_entry(self, space: int, kind: int, chunk: int, key: str, body: bytes) -> None:
        entry = _entry(space, kind, chunk, key, body)
        if len(self.pages[-1]) + len(entry) > _ENTRIES * _ENTRY:
            self.pages.append(bytearray())
        self.pages[-1] += entry


def encode(contents: Contents, size: int) -> bytes:
    """One page always stays empty, as ESP-IDF requires."""
    writer = _Writer()
    spaces: dict[str, int] = {}
    for (space, key), value in sorted(contents.items()):
        if space not in spaces:
            spaces[space] = len(spaces) + 1
            writer.add(0, space, Value(_BYTE, bytes([spaces[space]]) + b"\xff" * 7))
        writer.add(spaces[space], key, value)
    if len(writer.pages) >= size // _PAGE:
        raise NvsFull
    image = b""
    for age, entries in enumerate(writer.pages):
        fields = struct.pack("<IB", age, 0xFE) + b"\xff" * 19
        state = struct.pack("<I", _ACTIVE if entries is writer.pages[-1] else _FULL)
        # Clears the low bit of each used entry's two.
        bitmap = (1 << 256) - 1 - (4 ** (len(entries) // _ENTRY) - 1) // 3
        page = state + fields + _crc(fields) + bitmap.to_bytes(32, "little") + entries
        image += page.ljust(_PAGE, b"\xff")
    return image.ljust(size, b"\xff")
