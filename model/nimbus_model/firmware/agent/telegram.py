"""The Telegram channel: a long poll, one update at a time."""

from functools import partial

from nimbus_model.board.kernel import Signal
from nimbus_model.firmware.agent.agent import Agent, Message
from nimbus_model.firmware.agent.memory import space_of_chat
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.net.http_client import Failure, HttpConnection, HttpResult
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import notice
from nimbus_model.firmware.util.text import parse_integer, trim

_TAG = "telegram"
_POLL_SECONDS = 30
_REQUEST_TIMEOUT_MS = 20_000
_BACKOFF_STEP_MS = 1500
_BACKOFF_STEPS = 8
_IDLE_MS = 60_000
_TURN_ATTEMPTS = 2
_MESSAGE_CHARACTERS = 4096


def _counter_of(stored: str, owner: str) -> int:
    stored_owner, _, count = stored.partition(":")
    return (parse_integer(count) or 0) if stored_owner == owner else 0


class Telegram:
    def __init__(self, world: World, agent: Agent) -> None:
        self._board, self._settings, self._agent = world.board, world.settings, agent
        self._options = world.options
        self._connection = HttpConnection(world.board, world.tls)
        self._token = ""
        self._offset = self._failures = 0
        self._resume = Deadline(world.board.kernel)
        self._unconfirmed: int | None = None
        self._outbox_chat, self._outbox = 0, ""

    def step(self) -> None:
        if not self._adopt_token() or not self._resume.passed:
            return
        if self._unconfirmed is not None:
            self._flush_outbox()
            self._confirm()
        elif not self._connection.awaits_answer:
            self._start_poll()
        elif result := self._connection.poll():
            self._take(result)

    def wait(self, interrupt: Signal) -> None:
        if self._connection.awaits_answer:
            self._connection.wait(interrupt)
        elif (pause := self._resume.left_ms if self._token else _IDLE_MS) > 0:
            interrupt.wait(pause)

    @property
    def has_unconfirmed(self) -> bool:
        return self._unconfirmed is not None

    @property
    def _bot(self) -> str:
        return self._token.partition(":")[0]

    def _adopt_token(self) -> bool:
        if (token := self._settings.get("tgToken")) != self._token:
            self._token = token
            self._connection.close()
            self._offset = _counter_of(self._settings.get("tgOffset"), self._bot)
            self._resume = Deadline(self._board.kernel)
            self._unconfirmed, self._outbox = None, ""
        return bool(token)

    def _post(self, method: str, body: json.Object, timeout_ms: int) -> Failure | None:
        path, deadline = f"/bot{self._token}/{method}", Deadline(self._board.kernel, timeout_ms)
        return self._connection.post(self._settings.telegram(), path, json.dump(body), deadline)

    def _start_poll(self) -> None:
        body = {
            "offset": self._offset,
            "limit": 1,
            "timeout": _POLL_SECONDS,
            "allowed_updates": ["message"],
        }
        if failure := self._post("getUpdates", body, _POLL_SECONDS * 1000 + _REQUEST_TIMEOUT_MS):
            self._back_off(f"poll failed: {failure}")

    def _take(self, result: HttpResult) -> None:
        updates = json.get(json.parse(result.body), "result")
        if not result.succeeded:
            self._back_off(f"poll failed: {result.describe()}")
        elif not isinstance(updates, list):
            self._back_off("poll failed: unreadable answer")
        else:
            self._failures = 0
            if updates:
                self._handle(updates[0])

    def _back_off(self, problem: str) -> None:
        self._board.log("W", _TAG, problem)
        self._failures = min(self._failures + 1, _BACKOFF_STEPS)
        self._resume = Deadline(self._board.kernel, self._failures * _BACKOFF_STEP_MS)

    def _handle(self, update: json.Json) -> None:
        update_id = json.integer(update, "update_id")
        if update_id is None:
            self._back_off("poll failed: update without an id")
            return
        message = json.get(update, "message")
        chat = str(json.integer(message, "chat", "id") or 0)
        text = json.text(message, "text" if json.get(message, "text") is not None else "caption")
        if not self._settings.allows_chat(chat):
            self._board.log("W", _TAG, f"ignored chat {chat}: not on the allow-list")
        elif not text:
            self._board.log("I", _TAG, "ignored a message without text")
        else:
            self._answer(str(update_id), chat, text)
        self._unconfirmed = update_id
        self._confirm()

    def _confirm(self) -> None:
        if self._unconfirmed is not None and not self._outbox:
            self._offset, self._unconfirmed = self._unconfirmed + 1, None
            self._keep_progress("tgOffset", f"{self._bot}:{self._offset}")

    def _keep_progress(self, name: str, value: str) -> None:
        # The server learns of progress only from the next poll, and a reset can come before that.
        if self._options.telegram_progress == "nvs":
            self._settings.set(name, value)

    def _answer(self, ref: str, chat: str, text: str) -> None:
        attempts = _counter_of(self._settings.get("tgAttempt"), ref)
        if attempts > _TURN_ATTEMPTS:
            return
        self._keep_progress("tgAttempt", f"{ref}:{attempts + 1}")
        if attempts == _TURN_ATTEMPTS:
            self._board.log(
                "W", _TAG, f"skipped update {ref}: the device reset during both attempts"
            )
            self._send(chat, notice("skipped"))
            return
        space = space_of_chat(chat, self._settings)
        with self._agent.writer:
            self._agent.run(Message("telegram", chat, space, text, ref, partial(self._send, chat)))

    def _send(self, chat: str, text: str) -> None:
        self._outbox_chat, self._outbox = int(chat), text
        self._flush_outbox()

    def _flush_outbox(self) -> None:
        while part := self._outbox[:_MESSAGE_CHARACTERS]:
            if trim(part):
                body = {"chat_id": self._outbox_chat, "text": part}
                failure = self._post("sendMessage", body, _REQUEST_TIMEOUT_MS)
                result = HttpResult(failure) if failure else self._connection.finish()
                if result.status // 100 == 4 and result.status != 429:
                    self._board.log("E", _TAG, f"reply refused: {result.describe()}")
                    break
                if not result.succeeded:
                    self._back_off(f"send failed: {result.describe()}")
                    return
            self._outbox = self._outbox[_MESSAGE_CHARACTERS:]
        self._outbox = ""
