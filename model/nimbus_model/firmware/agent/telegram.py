"""The Telegram channel: a long poll, one update at a time."""

from functools import partial

from nimbus_model.board.kernel import Signal
from nimbus_model.firmware.agent.agent import Agent, Kind, Message
from nimbus_model.firmware.agent.bot_api import BotApi
from nimbus_model.firmware.agent.hearing import Heard, hear_spooled
from nimbus_model.firmware.agent.media_slot import PendingMedia
from nimbus_model.firmware.agent.memory import space_of_chat
from nimbus_model.firmware.agent.telegram_message import addressee_of, context_of, text_of
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.net.http_client import Failure, HttpResult
from nimbus_model.firmware.net.stream import Deadline
from nimbus_model.firmware.store import spool
from nimbus_model.firmware.store.moved_chats import note_move, own_id_of
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import limit, notice
from nimbus_model.firmware.util.text import lowercase, parse_integer, trim

_TAG = "telegram"
_BACKOFF_STEP_MS = 1500
_BACKOFF_STEPS = 8
_IDLE_MS = 60_000
_TURN_ATTEMPTS = 2
_MEDIA_ATTEMPTS = 3
_MESSAGE_CHARACTERS = limit("telegram_text")
_ROWS_COMPARED = 12


def _counter_of(stored: str, owner: str) -> int:
    stored_owner, _, count = stored.partition(":")
    return (parse_integer(count) or 0) if stored_owner == owner else 0


def _is_refusal(result: HttpResult) -> bool:
    return result.status // 100 == 4 and result.status != 429


class Telegram:
    def __init__(self, world: World, agent: Agent) -> None:
        self._world, self._board, self._settings = world, world.board, world.settings
        self._agent, self._api = agent, BotApi(world)
        self._offset = self._failures = 0
        self._resume = Deadline(world.board.kernel)
        self._conflicts_explained: set[str] = set()
        self._unconfirmed: int | None = None
        self._outbox_chat = self._outbox = ""

    @property
    def is_busy(self) -> bool:
        return self._unconfirmed is not None or bool(self._outbox or self._world.media)

    @property
    def is_at_rest(self) -> bool:
        is_waiting = self._api.connection.awaits_answer or not self._resume.passed
        return not self.is_busy and (is_waiting or not self._settings.get("tgToken"))

    def step(self) -> None:
        if not self._adopt_token() or not self._resume.passed:
            return
        if self._unconfirmed is not None or self._outbox:
            self._flush_outbox()
            self._confirm()
        elif self._world.media:
            self._send_media(self._world.media)
        elif self._api.connection.awaits_answer:
            if result := self._api.collect_poll():
                self._take(result)
        elif failure := self._api.start_poll(self._offset):
            self._back_off("poll", HttpResult(failure))

    def wait(self, interrupt: Signal, limit_ms: int) -> None:
        if self._api.connection.awaits_answer and not self.is_busy:
            self._api.connection.wait(interrupt, limit_ms)
        elif (pause := min(limit_ms, self._resume.left_ms if self._api.token else _IDLE_MS)) > 0:
            interrupt.wait(pause)

    def send(self, chat: str, text: str) -> None:
        if self._adopt_token() and self._settings.allows_chat(chat):
            self._outbox_chat, self._outbox = chat, text
            if self._resume.passed:
                self._flush_outbox()

    @property
    def _bot(self) -> str:
        return self._api.token.partition(":")[0]

    def _adopt_token(self) -> bool:
        if (token := self._settings.get("tgToken")) != self._api.token:
            self._api.token, self._api.username = token, ""
            self._api.connection.close()
            self._offset = _counter_of(self._settings.get("tgOffset"), self._bot)
            self._resume = Deadline(self._board.kernel)
            self._unconfirmed, self._outbox = None, ""
        if not token:
            self._world.media = None
        return bool(token)

    def _take(self, result: HttpResult) -> None:
        updates = json.get(json.parse(result.body), "result")
        if not result.succeeded:
            self._back_off("poll", result)
            if result.status == 409:
                self._explain_conflict(result)
        elif not isinstance(updates, list) or (
            updates and json.integer(updates[0], "update_id") is None
        ):
            self._back_off("poll", HttpResult(Failure.BAD_ANSWER))
        else:
            self._failures = 0
            if updates:
                self._handle(updates[0])

    def _back_off(self, what: str, result: HttpResult) -> None:
        self._board.log("W", _TAG, f"{what} failed: {result.describe()}")
        self._failures = min(self._failures + 1, _BACKOFF_STEPS)
        pause = max(self._failures * _BACKOFF_STEP_MS, result.retry_after_ms)
        self._resume = Deadline(self._board.kernel, pause)

    def _explain_conflict(self, result: HttpResult) -> None:
        cause = "webhook" if b"webhook" in result.body.lower() else "rival"
        if cause not in self._conflicts_explained:
            self._conflicts_explained.add(cause)
            if cause == "webhook":
                self._board.log("E", _TAG, "a webhook is set, so polling cannot work")
            self.send(self._settings.owner_chat(), notice(cause))

    def _follow_move(self, message: json.Object, here: int) -> None:
        old, new = (json.integer(message, f"migrate_{end}_chat_id") for end in ("from", "to"))
        if old or new:
            note_move(self._board, self._settings, old or here, new or here)

    def _is_known(self, chat: str, text: str) -> bool:
        rows = self._world.history.recent(chat, _ROWS_COMPARED)
        return any((row.get("role"), row.get("text")) == ("user", text) for row in rows)

    def _handle(self, update: json.Object) -> None:
        update_id, is_edit = int(update["update_id"]), "edited_message" in update
        message = update.get("edited_message" if is_edit else "message")
        message = message if isinstance(message, dict) else {}
        self._follow_move(message, here := json.integer(message, "chat", "id") or 0)
        chat, ref = own_id_of(self._settings, str(here)), str(update_id)
        addressee = addressee_of(text_of(message)) if self._settings.allows_chat(chat) else ""
        if addressee and not (asked := self._api.learn_username()).succeeded:
            self._back_off("getMe", asked)
            return
        attempts = _counter_of(self._settings.get("tgAttempt"), ref)
        if not self._settings.allows_chat(chat):
            self._board.log("W", _TAG, f"ignored chat {chat}: not on the allow-list")
        elif not text_of(message) and (is_edit or "voice" not in message):
            self._board.log("I", _TAG, "ignored a message without text")
        elif addressee and lowercase(addressee) != lowercase(self._api.username):
            self._board.log("I", _TAG, "ignored a command for another bot")
        elif is_edit and attempts <= 0 and self._is_known(chat, text_of(message)):
            self._board.log("I", _TAG, "ignored an edit that changed no text")
        elif self._may_attempt(ref, chat, attempts, message):
            self._answer(ref, chat, message, is_edit)
        self._unconfirmed = update_id
        self._confirm()

    def _confirm(self) -> None:
        if self._unconfirmed is not None and not self._outbox:
            self._offset, self._unconfirmed = self._unconfirmed + 1, None
            self._keep_progress("tgOffset", f"{self._bot}:{self._offset}")

    def _keep_progress(self, name: str, value: str) -> None:
        # The server learns of progress only from the next poll, and a reset can come before that.
        if self._world.options.telegram_progress == "nvs":
            self._settings.set(name, value)

    def _may_attempt(self, ref: str, chat: str, attempts: int, message: json.Object) -> bool:
        if attempts <= _TURN_ATTEMPTS:
            is_topic = json.boolean(message, "is_topic_message")
            self._api.topics[chat] = (is_topic and json.integer(message, "message_thread_id")) or 0
            self._keep_progress("tgAttempt", f"{ref}:{attempts + 1}")
        if attempts == _TURN_ATTEMPTS:
            problem = "the device reset during both attempts"
            self._board.log("W", _TAG, f"skipped update {ref}: {problem}")
            self.send(chat, notice("skipped"))
        return attempts < _TURN_ATTEMPTS

    def _answer(self, ref: str, chat: str, message: json.Object, is_edit: bool) -> None:
        heard, space = Heard(), space_of_chat(chat, self._settings)
        if not is_edit and "voice" in message:
            audio = self._api.download(json.text(message, "voice", "file_id"))
            heard = hear_spooled(self._world, audio)
        text = "\n".join(filter(None, (text_of(message), heard.words)))
        sender = json.text(message, "from", "first_name") if chat[0] == "-" else ""
        send, context = partial(self.send, chat), context_of(message)
        kind: Kind = "edit" if is_edit else "new"
        with self._agent.writer:
            self._agent.run(
                Message("telegram", chat, space, text, ref, send, kind, sender, context, heard.blob)
            )

    def _flush_outbox(self) -> None:
        while part := self._outbox[:_MESSAGE_CHARACTERS]:
            if trim(part):
                result = self._api.send_text(self._outbox_chat, part)
                if _is_refusal(result):
                    self._board.log("E", _TAG, f"reply refused: {result.describe()}")
                    break
                if not result.succeeded:
                    self._back_off("send", result)
                    return
            self._outbox = self._outbox[_MESSAGE_CHARACTERS:]
        self._outbox = ""

    def _send_media(self, media: PendingMedia) -> None:
        problem = ""
        if not media.filename:
            problem, media.file, is_wav = self._world.speech.synthesise(media.speech)
            media.filename = "reply.wav" if is_wav else "reply.mp3"
            media.kind = "document" if is_wav else media.kind
        if not problem and not (result := self._api.send_media(media)).succeeded:
            problem, media.attempts = result.describe(), media.attempts + 1
            if not _is_refusal(result) and media.attempts < _MEDIA_ATTEMPTS:
                self._back_off("upload", result)
                return
        self._world.media = None
        if media.speech:
            self._board.flash.remove(spool.OUTGOING)
        if problem:
            self._board.log("E", _TAG, f"{media.filename} not sent: {problem}")
        if problem and not media.speech:
            self.send(media.chat, f"{notice('file_not_sent')} {problem}")
