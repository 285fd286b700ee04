"""The Bot API's methods, over the one connection that Telegram keeps."""

from collections.abc import Callable

from nimbus_model.firmware.agent.media_slot import PendingMedia
from nimbus_model.firmware.agent.update_filter import filter_update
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
from nimbus_model.firmware.store.moved_chats import note_move, telegram_id_of
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import cap_utf8, is_url_safe

_POLL_SECONDS = 30
_REQUEST_TIMEOUT_MS = 20_000
_FILE_TIMEOUT_MS = 120_000
_FILE_PATH_MAX = 256
_POLLED_MAX = 1024 * 1024


class BotApi:
    def __init__(self, world: World) -> None:
        self._world, self._board = world, world.board
        self.token = self.username = ""
        self.topics: dict[str, int] = {}
        self._polled = b""
        self.connection = HttpConnection(world.board, world.tls)

    def start_poll(self, offset: int) -> Failure | None:
        body = {"offset": offset, "limit": 1, "timeout": _POLL_SECONDS}
        request = self._call(
            "getUpdates", {**body, "allowed_updates": ["message", "edited_message"]}
        )
        self._polled, request.sink = b"", self._keep_polled
        deadline = Deadline(self._board.kernel, _POLL_SECONDS * 1000 + _REQUEST_TIMEOUT_MS)
        return self.connection.send(self._world.settings.service("telegram"), request, deadline)

    def collect_poll(self) -> HttpResult | None:
        if (result := self.connection.poll()) and result.succeeded:
            result.body = filter_update(self._polled, len(self._polled) == _POLLED_MAX)
        return result

    def learn_username(self) -> HttpResult:
        if self.username:
            return HttpResult(None, 200)
        result = self._fetch(HttpRequest("GET", self._path_of("getMe")))
        self.username = cap_utf8(json.text(json.parse(result.body), "result", "username"), 64)
        return HttpResult(Failure.BAD_ANSWER) if result.succeeded and not self.username else result

    def send_text(self, chat: str, text: str) -> HttpResult:
        def send(chat_id: str, topic: int) -> HttpResult:
            thread = {"message_thread_id": topic} if topic else {}
            body = {"chat_id": int(chat_id), "text": text, **thread}
            return self._fetch(self._call("sendMessage", body))

        return self._send_to(chat, send)

    def send_media(self, media: PendingMedia) -> HttpResult:
        assert media.file
        path = self._path_of(f"send{media.kind.title()}")
        upload = Upload(media.kind, media.filename, media.file)

        def send(chat_id: str, topic: int) -> HttpResult:
            fields = {"chat_id": chat_id, **({"message_thread_id": str(topic)} if topic else {})}
            return self._fetch(
                multipart(self._board.random, path, fields, upload), _FILE_TIMEOUT_MS
            )

        return self._send_to(media.chat, send)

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

    def _keep_polled(self, piece: bytes) -> bool:
        self._polled += piece[: _POLLED_MAX - len(self._polled)]
        return True

    def _send_to(self, chat: str, send: Callable[[str, int], HttpResult]) -> HttpResult:
        settings = self._world.settings
        result = send(telegram_id_of(settings, chat), self.topics.get(chat, 0))
        if result.status != 400:
            return result
        moved = json.integer(json.parse(result.body), "parameters", "migrate_to_chat_id")
        if moved is not None:
            note_move(self._board, settings, int(chat), moved)
            return send(str(moved), 0)
        return send(telegram_id_of(settings, chat), 0) if self.topics.pop(chat, 0) else result

    def _path_of(self, method: str) -> str:
        return f"/bot{self.token}/{method}"

    def _call(self, method: str, body: json.Object) -> HttpRequest:
        return HttpRequest.json(self._path_of(method), body)

    def _fetch(self, request: HttpRequest, timeout_ms: int = _REQUEST_TIMEOUT_MS) -> HttpResult:
        deadline = Deadline(self._board.kernel, timeout_ms)
        return self.connection.fetch(self._world.settings.service("telegram"), request, deadline)
