"""Listens to the traffic between a device and its services."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from nimbus_emu.bench.bench import Bench
from nimbus_emu.nimbus.stand_ins import HOSTS
from nimbus_emu.services.service import Service
from nimbus_emu.wire.http import Call, Handler, Request, Response


@dataclass
class HeardTurn:
    message: dict[str, Any]
    is_edit: bool
    began_us: int
    ended_us: int | None = None
    replies: list[str] = field(default_factory=list)


@dataclass
class HeardExchange:
    service: str
    request: Request
    began_us: int
    took_us: int = 0
    response: Response | None = None


class Recorder:
    def __init__(self, bench: Bench, report: Callable[[str], None]) -> None:
        self._bench, self._report = bench, report
        self._turns: dict[int, HeardTurn] = {}
        self._exchanges: list[HeardExchange] = []
        self.last_news_us = 0
        handlers = bench.services.handlers
        # A plug-in's service answers again when the recording is played.
        for service in handlers.keys() - {*bench.backend.project.parts(Service)} | {*HOSTS}:
            handlers[service] = partial(self._listen, service, handlers[service])

    @property
    def turns(self) -> list[HeardTurn]:
        """Those that are over."""
        return [turn for turn in self._turns.values() if turn.ended_us is not None]

    @property
    def exchanges(self) -> list[HeardExchange]:
        """Without those of a turn that is not over."""
        unfinished = [turn.began_us for turn in self._turns.values() if turn.ended_us is None]
        return [
            exchange
            for exchange in self._exchanges
            if exchange.response and all(exchange.began_us < began for began in unfinished)
        ]

    @property
    def is_busy(self) -> bool:
        is_asking = bool(self._exchanges) and not self._exchanges[-1].response
        return is_asking or len(self.turns) < len(self._turns)

    def _listen(self, service: str, handler: Handler, call: Call) -> None:
        if service == "telegram":
            self._note_confirmation(call.request)
            call.on_answer = partial(self._note_telegram, call.request)
        elif service not in HOSTS or not call.request.path.endswith("/speech"):
            self._exchanges.append(HeardExchange(service, call.request, self._note_news()))
            call.on_answer = partial(self._note_answer, self._exchanges[-1])
        handler(call)

    def _note_news(self) -> int:
        self.last_news_us = self._bench.timeline.now_us
        return self.last_news_us

    def _note_answer(self, exchange: HeardExchange, response: Response) -> None:
        exchange.response, exchange.took_us = response, self._note_news() - exchange.began_us
        if response.status >= 400:
            self._report(f"{exchange.service} answered HTTP {response.status}")

    def _note_confirmation(self, request: Request) -> None:
        match request.data:
            case {"offset": int(offset)}:
                for number, turn in self._turns.items():
                    if number < offset and turn.ended_us is None:
                        turn.ended_us = self._note_news()
                        chat, count = turn.message["chat"]["id"], len(turn.replies)
                        self._report(f"message from chat {chat}: {count} answer(s)")

    def _note_telegram(self, request: Request, response: Response) -> None:
        match request.path.rpartition("/")[2], response.data:
            case "getUpdates", {"result": list(updates)}:
                for update in updates:
                    self._note_update(update)
            case "sendMessage", {"ok": True}:
                for turn in self._turns.values():
                    if turn.ended_us is None:
                        turn.replies.append(request.data["text"])
            case method, {"ok": False, "error_code": code}:
                self._report(f"telegram answered {method} with {code}")

    def _note_update(self, update: Any) -> None:
        match update:
            case {"update_id": int(number), **payload} if number not in self._turns:
                message = payload.get("message") or payload.get("edited_message")
                if isinstance(message, dict) and "id" in message.get("chat", {}):
                    is_edit = "message" not in payload
                    self._turns[number] = HeardTurn(message, is_edit, self._note_news())
