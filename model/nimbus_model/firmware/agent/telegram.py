"""The Telegram channel: a long poll, one update at a time."""

from functools import partial

from nimbus_model.board.kernel import Signal
from nimbus_model.firmware.agent.agent import Agent, Message
from nimbus_model.firmware.agent.memory import OWNER_SPACE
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
_SEND_ATTEMPTS = 6
_TURN_ATTEMPTS = 2
_MESSAGE_CHARACTERS = 4096


def _counter_of(stored: str, owner: str) -> int:
    stored_owner, _, count = stored.partition(":")
    return (parse_integer(count) or 0) if stored_owner == owner else 0


class Telegram:
    def __init__(self, world: World, agent: Agent) -> None:
        self._board, self._settings, self._agent = world.board, world.settings, agent
        self._connection = HttpConnection(world.board, world.tls)
        self._token = ""
        self._offset = self._failures = 0
        self._resume = Deadline(world.board.kernel)

    def step(self) -> None:
        if not self._adopt_token() or not self._resume.passed:
            return None
        if not self._connection.awaits_answer:
            return self._start_poll()
        result = self._connection.poll()
        if not result:
            return None
        if not result.succeeded:
            return self._back_off(result.describe())
        updates = json.get(json.parse(result.body), "result")
        if not isinstance(updates, list):
            return self._back_off("unreadable answer")
        self._failures = 0
        for update in updates:
            self._handle(update)
        return None

    def wait(self, interrupt: Signal) -> None:
        if self._connection.awaits_answer:
            self._connection.wait(interrupt)
        elif (pause := self._resume.left_ms if self._token else _IDLE_MS) > 0:
            interrupt.wait(pause)

    @property
    def _bot(self) -> str:
        return self._token.partition(":")[0]

    def _adopt_token(self) -> bool:
        if (token := self._settings.get("tgToken")) != self._token:
            self._token = token
            self._connection.close()
            self._offset = _counter_of(self._settings.get("tgOffset"), self._bot)
            self._resume = Deadline(self._board.kernel)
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
            self._back_off(failure)

    def _back_off(self, problem: str) -> None:
        self._board.log("W", _TAG, f"poll failed: {problem}")
        self._failures = min(self._failures + 1, _BACKOFF_STEPS)
        self._resume = Deadline(self._board.kernel, self._failures * _BACKOFF_STEP_MS)

    def _handle(self, update: json.Json) -> None:
        update_id = json.integer(update, "update_id")
        if update_id is None:
            self._back_off("update without an id")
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
        self._offset = update_id + 1
        self._settings.set("tgOffset", f"{self._bot}:{self._offset}")

    def _answer(self, ref: str, chat: str, text: str) -> None:
        attempts = _counter_of(self._settings.get("tgAttempt"), ref)
        if attempts > _TURN_ATTEMPTS:
            return
        self._settings.set("tgAttempt", f"{ref}:{attempts + 1}")
        if attempts == _TURN_ATTEMPTS:
            self._board.log(
                "W", _TAG, f"skipped update {ref}: the device reset during both attempts"
            )
            self._send(chat, notice("skipped"))
            return
        space = OWNER_SPACE if chat == self._settings.owner_chat() else f"chat{chat}"
        with self._agent.writer:
            self._agent.run(Message("telegram", chat, space, text, ref, partial(self._send, chat)))

    def _send(self, chat: str, text: str) -> None:
        for at in range(0, len(text), _MESSAGE_CHARACTERS):
            part = text[at : at + _MESSAGE_CHARACTERS]
            if trim(part) and not self._send_part(chat, part):
                return

    def _send_part(self, chat: str, text: str) -> bool:
        for attempt in range(1, _SEND_ATTEMPTS + 1):
            body = {"chat_id": int(chat), "text": text}
            failure = self._post("sendMessage", body, _REQUEST_TIMEOUT_MS)
            result = HttpResult(failure) if failure else self._connection.finish()
            if result.succeeded:
                return True
            self._board.log("W", _TAG, f"send failed: {result.describe()}")
            if (result.status // 100 == 4 and result.status != 429) or attempt == _SEND_ATTEMPTS:
                break
            self._board.kernel.sleep_ms(attempt * _BACKOFF_STEP_MS)
        return False
