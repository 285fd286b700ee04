"""Content too large for a history row, in files on the card that are named by their SHA-1."""

import hashlib
import re

from nimbus_model.board.volume import Volume
from nimbus_model.firmware.store.journal import make_parent_folders
from nimbus_model.firmware.store.options import Options

_FOLDER = "/mem/blobs"
_NAME = re.compile(r"[0-9a-fA-F]{40}(\.[a-z]*)?")


def store_blob(card: Volume, content: bytes, extension: str, options: Options) -> str:
    name = f"{hashlib.sha1(content).hexdigest()}.{extension}"
    path = f"{_FOLDER}/{name}"
    if card.size(path) == len(content):
        return name
    card.remove(path)
    make_parent_folders(card, path, options)
    return name if card.append(path, content) else ""


def read_blob(card: Volume, name: str) -> bytes | None:
    size = card.size(f"{_FOLDER}/{name}") if _NAME.fullmatch(name) else None
    return None if size is None else card.read(f"{_FOLDER}/{name}", 0, size)


def blob_sizes(card: Volume) -> list[int]:
    return [card.size(f"{_FOLDER}/{name}") or 0 for name in card.names(_FOLDER) or ()]
