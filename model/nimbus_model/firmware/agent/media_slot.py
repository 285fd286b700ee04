"""The one picture, file or piece of speech that waits to go out on Telegram."""

from dataclasses import dataclass

from nimbus_model.firmware.net.http_client import StoredFile


@dataclass
class PendingMedia:
    chat: str
    kind: str
    filename: str = ""
    file: StoredFile | None = None
    speech: str = ""
    attempts: int = 0
