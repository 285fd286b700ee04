"""/api/chat: POST queues a turn, and GET collects its reply, once."""

from nimbus_model.firmware.agent.agent import Agent, Message
from nimbus_model.firmware.agent.inbox import Inbox
from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.util.text import byte_length, trim
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router

_TEXT_MAX = 16 * 1024
_UNREAD_MAX = 64 * 1024


class WebChat:
    def __init__(self, router: Router, agent: Agent, inbox: Inbox) -> None:
        self._agent, self._inbox = agent, inbox
        self._reply = ""
        self._pending = 0
        router.read("POST", "/api/chat", self._submit)
        router.read("GET", "/api/chat", self._collect)

    def _submit(self, request: Request) -> Response:
        text = request.text("text")
        if not trim(text):
            return Response.error(400, "text is required")
        if byte_length(text) > _TEXT_MAX:
            return Response.error(413, "text is longer than 16384 bytes")
        message = Message("web", "web", OWNER_SPACE, text, send=self._keep_reply)
        if not self._inbox.push(lambda: self._agent.run(message)):
            return Response.error(503, "busy")
        self._pending += 1
        return Response.of({"ok": True})

    def _keep_reply(self, reply: str) -> None:
        keeps_unread = 0 < byte_length(self._reply) <= _UNREAD_MAX
        self._reply = f"{self._reply}\n\n{reply}" if keeps_unread else reply
        self._pending -= 1

    def _collect(self, request: Request) -> Response:
        reply, self._reply = self._reply, ""
        return Response.of({"reply": reply, "pending": self._pending > 0})
