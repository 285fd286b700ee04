"""Files that go to and from a bot."""

from typing import Any

from nimbus_emu.services import audio
from nimbus_emu.services.ledger import Refusal
from nimbus_emu.services.telegram.text import bad_request
from nimbus_emu.wire.forms import FilePart

UPLOAD_KINDS = ("voice", "audio", "photo", "document")
_DOWNLOAD_MAX = 20 * 2**20
_CAPTION_MAX = 1024
_PICTURE_MAGICS = (b"\x89PNG", b"\xff\xd8\xff")
_FILES_KEPT = 100


class Downloads:
    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def keep(self, file_id: str, content: bytes) -> None:
        self._files[file_id] = content
        if len(self._files) > _FILES_KEPT:
            del self._files[next(iter(self._files))]

    def describe(self, file_id: str) -> dict[str, Any]:
        if file_id not in self._files:
            raise bad_request("invalid file_id")
        if (size := len(self._files[file_id])) > _DOWNLOAD_MAX:
            raise bad_request("file is too big")
        ids = {"file_id": file_id, "file_unique_id": file_id}
        return {**ids, "file_size": size, "file_path": f"files/{file_id}.oga"}

    def content_at(self, path: str) -> bytes:
        if (content := self._files.get(path.removeprefix("files/").removesuffix(".oga"))) is None:
            raise Refusal(404, "Not Found")
        return content


def checked_upload(kind: str, parameters: dict[str, Any]) -> dict[str, Any]:
    """What the person in the chat gets."""
    file = parameters.get(kind)
    if not isinstance(file, FilePart):
        raise bad_request(f"there is no {kind} in the request")
    if not file.content:
        raise bad_request("file must be non-empty")
    if len(str(parameters.get("caption", ""))) > _CAPTION_MAX:
        raise bad_request("message caption is too long")
    if kind == "photo" and not file.content.startswith(_PICTURE_MAGICS):
        raise bad_request("IMAGE_PROCESS_FAILED")
    words = audio.words_in(file.content)
    text = file.content.decode(errors="replace") if words is None else words
    return {"kind": kind, "name": file.name, "bytes": len(file.content), "text": text}
