"""The Bot API's methods, over the one connection that Telegram keeps."""

from nimbus_model.firmware.agent.media_slot import PendingMedia
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.net.http_client import (
    Failure,
    HttpConnection,
    HttpRequest,
    HttpResult,
    StoredFile,
)
from nimbus_model.firmware.net.multipart import Upload, multipart
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.store import spool
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import is_url_safe

_POLL_SECONDS = 30
_REQUEST_TIMEOUT_MS = 20_000
_FILE_TIMEOUT_MS = 120_000
_FILE_PATH_MAX = 256


class BotApi:
    def __init__(self, world: World) -> None:
        self._world, self._board = world, world.board
        self.token = ""
        self.connection = HttpConnection(world.board, world.tls)

    def start_poll(self, offset: int) -> Failure | None:
        body = {"offset": offset, "limit": 1, "timeout": _POLL_SECONDS}
        request = self._call(
            "getUpdates", {**body, "allowed_updates": ["message", "edited_message"]}
        )
        deadline = Deadline(self._board.kernel, _POLL_SECONDS * 1000 + _REQUEST_TIMEOUT_MS)
        return self.connection.send(self._world.settings.service("telegram"), request, deadline)

    def send_text(self, chat: str, text: str) -> HttpResult:
        return self._fetch(self._call("sendMessage", {"chat_id": int(chat), "text": text}))

    def send_media(self, media: PendingMedia) -> HttpResult:
        assert media.file
        path = self._path_of(f"send{media.kind.title()}")
        upload = Upload(media.kind, media.filename, media.file)
        request = multipart(self._board.random, path, {"chat_id": media.chat}, upload)
        return self._fetch(request, _FILE_TIMEOUT_MS)

    def download(self, file_id: str) -> StoredFile | None:
        result = self._fetch(self._call("getFile", {"file_id": file_id}))
        path = json.text(json.parse(result.body), "result", "file_path")
        if result.succeeded and len(path) <= _FILE_PATH_MAX and is_url_safe(path, "/."):
            audio = spool.Spool(self._board.flash, spool.INCOMING, self._world.options)
            request = HttpRequest("GET", f"/file{self._path_of(path)}", sink=audio.take)
            result = self._fetch(request, _FILE_TIMEOUT_MS)
            if (file := audio.finish()) and result.succeeded:
                return file
        problem = "no file" if result.succeeded else result.describe()
        self._board.log("W", "telegram", f"download failed: {problem}")
        return None

    def _path_of(self, method: str) -> str:
        return f"/bot{self.token}/{method}"

    def _call(self, method: str, body: json.Object) -> HttpRequest:
        return HttpRequest.json(self._path_of(method), body)

    def _fetch(self, request: HttpRequest, timeout_ms: int = _REQUEST_TIMEOUT_MS) -> HttpResult:
        deadline = Deadline(self._board.kernel, timeout_ms)
        return self.connection.fetch(self._world.settings.service("telegram"), request, deadline)
