"""/api/chat: POST queues a turn, and GET collects its reply, once.

/api/voice queues a spoken one.
"""

from nimbus_model.firmware.agent.agent import Agent, Message
from nimbus_model.firmware.agent.hearing import Heard, hear_spooled
from nimbus_model.firmware.agent.inbox import Inbox
from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.net.http_reader import HttpMessage
from nimbus_model.firmware.store import spool
from nimbus_model.firmware.store.waiting import WaitingMessage, WaitingMessages
from nimbus_model.firmware.util.assets import limit
from nimbus_model.firmware.util.text import byte_length, trim
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router

_TEXT_MAX = limit("web_text")
_PCM_RATE = 16_000
_UNREAD_MAX = 64 * 1024


class WebChat:
    def __init__(self, router: Router, world: World, agent: Agent, inbox: Inbox) -> None:
        self._world, self._agent, self._inbox = world, agent, inbox
        self._waiting = WaitingMessages(world.board, world.options)
        self._reply = ""
        self._pending = 0
        router.read("POST", "/api/chat", self._submit)
        router.read("GET", "/api/chat", self._collect)
        router.raw("POST", "/api/voice", lambda message, _: self._submit_voice(message))

    def resume(self) -> None:
        """Queues the messages that were waiting at the last reset."""
        if messages := self._waiting.load(self._world.history.next_id):
            self._pending = len(messages)
            self._world.board.log("I", "web", f"resumed messages={self._pending}")
            self._inbox.push(lambda: self._answer(*messages))

    def _submit(self, request: Request) -> Response:
        text = request.text("text")
        if not trim(text):
            return Response.error(400, "text is required")
        if byte_length(text) > _TEXT_MAX:
            return Response.error(413, "text is longer than 16384 bytes")
        return self._accept(WaitingMessage(text))

    def _submit_voice(self, message: HttpMessage) -> Response:
        if not message.body or len(message.body) % 2:
            return Response.error(400, "the body must be 16-bit mono samples at 16 kHz")
        return self._accept(WaitingMessage(bytes(message.body)))

    def _hear(self, samples: bytes) -> Heard:
        world = self._world
        spooled = spool.Spool(world.board.flash, spool.INCOMING, world.options)
        spooled.take(samples)
        return hear_spooled(world, spooled.finish(), _PCM_RATE)

    def _accept(self, message: WaitingMessage) -> Response:
        if not self._waiting.keep(message) and self._world.history.on_flash.has_room:
            return Response.error(503, "the message could not be stored")
        if not self._inbox.push(lambda: self._answer(message)):
            message.discard()
            return Response.error(503, "busy")
        self._pending += 1
        return Response.of({"ok": True})

    def _answer(self, *messages: WaitingMessage) -> None:
        for message in messages:
            message.begin(self._world.history.next_id)
            body = message.body
            text, blob = Heard(body) if isinstance(body, str) else self._hear(body)
            self._agent.run(Message("web", "web", OWNER_SPACE, text, send=self.show, blob=blob))
            self._pending -= 1
            message.discard()

    def show(self, text: str) -> None:
        keeps_unread = 0 < byte_length(self._reply) <= _UNREAD_MAX
        self._reply = f"{self._reply}\n\n{text}" if keeps_unread else text

    def _collect(self, request: Request) -> Response:
        reply, self._reply = self._reply, ""
        return Response.of({"reply": reply, "pending": self._pending > 0})
