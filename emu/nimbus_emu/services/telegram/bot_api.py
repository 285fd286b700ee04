"""The Telegram Bot API, and under /user/ the human's side of the chat."""

import json
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self, cast
from urllib.parse import parse_qsl, unquote

from nimbus_emu.services.ledger import INJECTED, Foreseen, Ledger, Refusal, summarised
from nimbus_emu.services.service import Service, Surroundings
from nimbus_emu.services.telegram.files import UPLOAD_KINDS, Downloads, checked_upload
from nimbus_emu.services.telegram.messages import Media, Messages, Party, Post
from nimbus_emu.services.telegram.people import OWNER_CHAT
from nimbus_emu.services.telegram.text import bad_request, visible_text
from nimbus_emu.wire.forms import is_multipart, multipart_fields
from nimbus_emu.wire.http import Call, Request, Response
from nimbus_emu.wire.timers import Timers

Parameters = dict[str, Any]

_SECOND = 1_000_000
_BOT_PATH = re.compile(r"(/file)?/bot([0-9]+:[^/]+)/(.*)")
_CONFLICT = (
    "Conflict: terminated by other getUpdates request; "
    "make sure that only one bot instance is running"
)
_WEBHOOK_IS_SET = (
    "Conflict: can't use getUpdates method while webhook is active; "
    "use deleteWebhook to delete the webhook first"
)


@dataclass(eq=False)
class Update:
    id: int
    message: dict[str, Any]
    kind: str
    # By the bot's `allowed_updates`, so the bot never hears of it.
    is_dropped: bool
    is_served: bool = False
    is_confirmed: bool = False
    # What the bot sent to the chat while this was served and not yet confirmed.
    replies: list[str] = field(default_factory=list)
    # The JSON of a scenario's own update, without its braces. It may be too deep for a parser.
    raw: str | None = None

    @property
    def place(self) -> tuple[int | None, int]:
        """The chat and the topic."""
        return self.message.get("chat", {}).get("id"), self.message.get("message_thread_id", 0)

    def __str__(self) -> str:
        members = self.raw or json.dumps({self.kind: self.message}, separators=(",", ":"))[1:-1]
        # The real server breaks the line here, which has tripped line-based readers.
        return f'{{"update_id":{self.id},\n{members}}}'


def _parameters_of(request: Request) -> Parameters:
    query = request.target.partition("?")[2]
    parameters: Parameters = dict(parse_qsl(query, errors="surrogateescape"))
    if is_multipart(request):
        if (fields := multipart_fields(request)) is None:
            raise bad_request("can't parse the form")
        return parameters | fields
    body = request.body.decode(errors="surrogateescape")
    if not request.headers.get("content-type", "").startswith("application/json"):
        return parameters | dict(parse_qsl(body, errors="surrogateescape"))
    try:
        return parameters | dict(json.loads(body or "{}").items())
    except (ValueError, AttributeError, RecursionError):
        raise bad_request("can't parse the JSON object") from None


def _integer(parameters: Parameters, name: str, default: int) -> int:
    text = str(parameters.get(name))
    return int(text) if re.fullmatch(r"-?[0-9]{1,19}", text) else default


def _ok(result: Any) -> Response:
    return Response.of({"ok": True, "result": result})


def _error(refusal: Refusal) -> Response:
    description = str(refusal) or INJECTED
    body: Parameters = {"ok": False, "error_code": refusal.status, "description": description}
    pause = {"retry_after": refusal.retry_after_s} if refusal.retry_after_s else {}
    if parameters := pause | refusal.details:
        body["parameters"] = parameters
    return refusal.response(body)


class Telegram(Service):
    NAME, HOST = "telegram", "api.telegram.org"
    IS_DIALLED_BY_NAME = False
    SECRET = "7000000001:stand-in-0123456789abcdef0123456789"
    ENDPOINTS = (
        *("getUpdates", "sendMessage", "getFile", "download"),
        *("sendVoice", "sendAudio", "sendPhoto", "sendDocument"),
    )

    @classmethod
    def attach(cls, around: Surroundings) -> Self:
        token = around.secrets.get(cls.NAME, cls.SECRET)
        return cls(token, OWNER_CHAT, around.ledger, around.timers, around.date)

    def __init__(
        self, token: str, owner: int, ledger: Ledger, timers: Timers, date: Callable[[], int]
    ) -> None:
        self.token, self._owner, self._ledger = token, owner, ledger
        self._timers = timers
        self._bot = {
            "id": int(token.partition(":")[0]),
            "is_bot": True,
            "first_name": "Nimbus",
            "username": "nimbus_emu_bot",
        }
        self._messages = Messages(date)
        self.join = self._messages.join
        self.join(Party(owner, "Owner"))
        self._pending: deque[Update] = deque()
        self._sent: deque[dict[str, Any]] = deque(maxlen=1000)
        self._allowed_updates: list[Any] = []
        self._parked: tuple[Call, int] | None = None
        self._last_poll: Call | None = None
        self._previous_poll = (-1, 0)
        self.next_update_id = 700_000_001
        self._has_webhook = False
        self._revoked: list[str] = []
        self._downloads = Downloads()
        # What the bot's people got, of any kind: the newest, and how many in all.
        self._deliveries: deque[Parameters] = deque(maxlen=1000)
        self.delivery_count = 0

    def deliveries_since(self, count: int) -> list[Parameters]:
        return [*self._deliveries][max(len(self._deliveries) - self.delivery_count + count, 0) :]

    def poll_as_rival(self) -> None:
        if self._parked:
            self._parked[0].respond(_error(Refusal(409, _CONFLICT)))

    def set_webhook(self, is_set: bool) -> None:
        self._has_webhook = is_set
        if is_set and self._parked:
            self._parked[0].respond(
                _error(Refusal(409, "Conflict: terminated by setWebhook request"))
            )

    def migrate(self, group: Party, is_announced: bool) -> list[Update]:
        notes = self._messages.migrate(group)
        return [self._queue(Update(0, note, "message", False)) for note in notes if is_announced]

    def post_raw(self, members: str) -> Update:
        """It passes `allowed_updates`, as one that was queued before the bot set that does."""
        return self._queue(Update(0, {}, "", False, raw=members))

    def change_bot(self) -> None:
        """The new one's updates have lower ids, which an old offset would confirm unseen."""
        self._revoked.append(self.token)
        self._bot["id"] = int(str(self._bot["id"])) + 1
        self.token = f"{self._bot['id']}:{self.token.partition(':')[2]}"
        self._pending.clear()
        self._parked, self.next_update_id = None, self.next_update_id - 5

    @property
    def has_listener(self) -> bool:
        """Whether a poll has come in over a connection that is still open."""
        return bool(self._last_poll and self._last_poll.is_connected)

    def post(self, post: Post) -> Update:
        """A human writes to the bot."""
        kind = post.update_kind
        is_dropped = bool(self._allowed_updates) and kind not in self._allowed_updates
        update = Update(self.next_update_id, self._messages.from_human(post), kind, is_dropped)
        if "voice" in update.message:
            self._downloads.keep(update.message["voice"]["file_id"], post.audio)
        return update if is_dropped else self._queue(update)

    def _queue(self, update: Update) -> Update:
        update.id, self.next_update_id = self.next_update_id, self.next_update_id + 1
        self._pending.append(update)
        if self._parked and self._parked[0].is_waiting:
            self._serve(*self._parked)
        return update

    def __call__(self, call: Call) -> None:
        path = unquote(call.request.path)
        try:
            if path == "/user/messages":
                call.respond(self._as_user(call.request))
            elif not (match := _BOT_PATH.fullmatch(path)):
                raise Refusal(404, "Not Found")
            elif match[2] != self.token:
                raise (Foreseen if match[2] in self._revoked else Refusal)(401, "Unauthorized")
            elif match[1]:
                self._ledger.raise_injected("download")
                call.respond(Response(200, self._downloads.content_at(match[3])))
            else:
                self._as_bot(call, match[3].lower(), _parameters_of(call.request))
        except Refusal as refusal:
            self._ledger.note_refusal(f"Telegram {path.rpartition('/')[2]}", refusal)
            call.respond(_error(refusal))

    def _as_user(self, request: Request) -> Response:
        if request.method == "GET":
            return _ok(list(self._sent))
        parameters = _parameters_of(request)
        text = visible_text(str(parameters.get("text", "")), "")
        chat_id = _integer(parameters, "chat_id", 0) if "chat_id" in parameters else self._owner
        if not chat_id:
            raise bad_request("chat_id is not a number")
        return _ok(self.post(Post(Party(chat_id, "User"), text)).message)

    def _as_bot(self, call: Call, method: str, parameters: Parameters) -> None:
        match method:
            case "getupdates":
                self._get_updates(call, parameters)
            case "sendmessage":
                call.respond(_ok(self._send_message(parameters)))
            case _ if method.removeprefix("send") in UPLOAD_KINDS:
                call.respond(_ok(self._send_file(method.removeprefix("send"), parameters)))
            case "getfile":
                self._ledger.raise_injected("getFile")
                call.respond(_ok(self._downloads.describe(str(parameters.get("file_id")))))
            case "getme":
                call.respond(_ok(self._bot))
            case "deletewebhook":
                self._has_webhook = False
                call.respond(_ok(True))
            case _:
                raise Refusal(404, "Not Found: method not found")

    def _chat_in(self, parameters: Parameters) -> int:
        if parameters.get("chat_id") in (None, ""):
            raise bad_request("chat_id is empty")
        if not self._messages.has_chat(chat_id := _integer(parameters, "chat_id", 0)):
            raise bad_request("chat not found")
        if chat_id in self._messages.moved:
            moved = Foreseen(400, "Bad Request: group chat was upgraded to a supergroup chat")
            moved.details = {"migrate_to_chat_id": self._messages.moved[chat_id]}
            raise moved
        topic = _integer(parameters, "message_thread_id", 0)
        if topic and (chat_id, topic) not in self._messages.topics:
            raise bad_request("message thread not found")
        return chat_id

    def _deliver(self, method: str, parameters: Parameters, delivery: Parameters) -> None:
        self._ledger.raise_injected(method)
        self._ledger.record("telegram", {"method": method, **summarised(parameters)})
        topic = _integer(parameters, "message_thread_id", 0)
        self._deliveries.append(delivery | ({"topic": topic} if topic else {}))
        self.delivery_count += 1

    def _send_message(self, parameters: Parameters) -> dict[str, Any]:
        chat_id, mode = self._chat_in(parameters), str(parameters.get("parse_mode") or "")
        text = visible_text(str(parameters.get("text", "")), mode)
        self._deliver("sendMessage", parameters, {"to": chat_id, "kind": "text", "text": text})
        place = chat_id, _integer(parameters, "message_thread_id", 0)
        for update in self._pending:
            if update.is_served and update.place == place:
                update.replies.append(text)
                break
        self._sent.append(self._messages.from_bot(chat_id, self._bot, text))
        return self._sent[-1]

    def _send_file(self, kind: str, parameters: Parameters) -> dict[str, Any]:
        chat_id, upload = self._chat_in(parameters), checked_upload(kind, parameters)
        self._deliver(f"send{kind.title()}", parameters, {"to": chat_id, **upload})
        self._sent.append(self._messages.from_bot(chat_id, self._bot, "", cast("Media", kind)))
        return self._sent[-1]

    def _get_updates(self, call: Call, parameters: Parameters) -> None:
        self._last_poll = call
        self._ledger.raise_injected("getUpdates")
        if self._has_webhook:
            raise Foreseen(409, _WEBHOOK_IS_SET)
        offset, now = _integer(parameters, "offset", 0), self._timers.now_us()
        limit = max(1, min(_integer(parameters, "limit", 100), 100))
        timeout = max(0, min(_integer(parameters, "timeout", 0), 50))
        previous_offset, previous_time = self._previous_poll
        self._previous_poll = offset, now
        if offset == previous_offset and now - previous_time < 3 * _SECOND:
            timeout = max(timeout, 3)
            limit = 1 if now - previous_time < _SECOND // 2 else limit
        self._set_filter(parameters.get("allowed_updates"))
        self._confirm(offset)
        if self._pending or not timeout:
            self._serve(call, limit)
            return
        self.poll_as_rival()
        self._parked = call, limit
        self._timers.call_later(timeout * _SECOND, lambda: call.respond(_NO_UPDATES))

    def _set_filter(self, allowed: Any) -> None:
        if isinstance(allowed, str) and allowed.startswith("["):
            allowed = re.findall(r'"(\w+)"', allowed)
        if isinstance(allowed, list):
            self._allowed_updates = allowed

    def _confirm(self, offset: int) -> None:
        if offset > self.next_update_id + 10:
            return
        pending = self._pending
        while pending and (len(pending) > -offset if offset < 0 else pending[0].id < offset):
            pending.popleft().is_confirmed = True

    def _serve(self, call: Call, limit: int) -> None:
        updates = [update for update, _ in zip(self._pending, range(limit), strict=False)]
        for update in updates:
            update.is_served = True
        body = f'{{"ok":true,"result":[{",".join(map(str, updates))}]}}'
        call.respond(Response(200, body.encode(), {"content-type": "application/json"}))


_NO_UPDATES = _ok([])
