"""Content too large for a history row, in files on the card that are named by their SHA-1."""

import hashlib
import re

from nimbus_model.board.volume import Volume
from nimbus_model.firmware.net.http_client import StoredFile
from nimbus_model.firmware.store.journal import make_parent_folders
from nimbus_model.firmware.store.options import Options
from nimbus_model.firmware.store.shelf import read_part

_FOLDER = "/mem/blobs"
_PIECE_BYTES = 16 * 1024
_NAME = re.compile(r"[0-9a-fA-F]{40}(\.[a-z]*)?")


def _keep(card: Volume, pieces: list[bytes], extension: str, options: Options) -> str:
    content = b"".join(pieces)
    name = f"{hashlib.sha1(content).hexdigest()}.{extension}"
    path = f"{_FOLDER}/{name}"
    if card.size(path) == len(content):
        return name
    card.remove(path)
    make_parent_folders(card, path, options)
    return name if all(card.append(path, piece) for piece in pieces) else ""


def store_blob(card: Volume, content: bytes, extension: str, options: Options) -> str:
    return _keep(card, [content], extension, options)


def copy_to_blob(card: Volume, file: StoredFile, extension: str, options: Options) -> str:
    pieces = [read_part(file, at, _PIECE_BYTES) or b"" for at in range(0, file.size, _PIECE_BYTES)]
    return _keep(card, pieces, extension, options) if all(pieces) else ""


def read_blob(card: Volume, name: str) -> bytes | None:
    size = card.size(f"{_FOLDER}/{name}") if _NAME.fullmatch(name) else None
    return None if size is None else card.read(f"{_FOLDER}/{name}", 0, size)


def blob_sizes(card: Volume) -> list[int]:
    return [card.size(f"{_FOLDER}/{name}") or 0 for name in card.names(_FOLDER) or ()]
