"""The three ways to send the agent a message, and how each shows that the turn is over."""

import json
from abc import ABC, abstractmethod

from nimbus_emu.errors import CheckFailed
from nimbus_emu.nimbus.consultation import Consultation, Turn
from nimbus_emu.nimbus.log import EndedTurn, NimbusBoot
from nimbus_emu.nimbus.rig import NimbusRig
from nimbus_emu.services import audio
from nimbus_emu.services.telegram.messages import Party, Post
from nimbus_emu.services.telegram.people import chat_id_of, group_id_of
from nimbus_emu.wire.http import Request


class Sent(ABC):
    @abstractmethod
    def is_over(self) -> bool: ...

    @abstractmethod
    def result(self) -> EndedTurn: ...


def _sound_of(turn: Turn, magic: bytes) -> bytes:
    return audio.recording(magic, turn.transcript, turn.media_size)


class _Synthesis(Sent):
    def __init__(self, bench: NimbusRig) -> None:
        self._ended, self._earlier = bench.monitor.syntheses, len(bench.monitor.syntheses)

    def is_over(self) -> bool:
        return len(self._ended) > self._earlier

    def result(self) -> EndedTurn:
        return self._ended[self._earlier] if self.is_over() else EndedTurn("unanswered", [])


class _OverTelegram(Sent):
    """Over when the device confirms the update, which may take more than one boot."""

    def __init__(self, bench: NimbusRig, turn: Turn) -> None:
        self._monitor, self._first_line = bench.monitor, len(bench.monitor.lines)
        sender = Party(chat_id_of(turn.sender), turn.sender)
        group = Party(group_id_of(turn.group), turn.group) if turn.group else None
        sound = _sound_of(turn, audio.OGG) if turn.media == "voice" else b""
        post = Post(
            sender,
            turn.say,
            turn.media,
            turn.edited,
            group,
            sound,
            turn.topic,
            turn.quote,
            turn.rich,
        )
        self._update = bench.services.telegram.post(post)

    def is_over(self) -> bool:
        return self._update.is_confirmed or self._update.is_dropped

    def result(self) -> EndedTurn:
        update = self._update
        if update.is_dropped:
            return EndedTurn("ignored", [])
        outcome = self._monitor.outcome_of_update.pop(str(update.id), "ignored")
        if not update.is_confirmed:
            outcome = "unanswered"
        elif outcome == "ignored" and update.replies:
            outcome = "skipped"
        return EndedTurn(outcome, update.replies)


class _Queued(Sent):
    """Over when the device logs the end of that chat's next turn. A reset loses it."""

    def __init__(self, bench: NimbusRig, chat: str, boot: NimbusBoot, was_taken: bool) -> None:
        """`boot` is the one that got the message, and may be over already."""
        self._bench, self._chat, self._boot = bench, chat, boot
        self._place = self._boot.queued[chat] if was_taken else None

    def is_over(self) -> bool:
        return (
            self._place is None or self._has_ended() or self._bench.monitor.boot is not self._boot
        )

    def _has_ended(self) -> bool:
        return self._place is not None and len(self._boot.ended[self._chat]) >= self._place

    def result(self) -> EndedTurn:
        if self._place is None:
            return EndedTurn("busy", [])
        if self._has_ended():
            return self._boot.ended[self._chat][self._place - 1]
        return EndedTurn("lost" if self.is_over() else "unanswered", [])


class _OverSerial(_Queued):
    def __init__(self, bench: NimbusRig, turn: Turn) -> None:
        boot = bench.monitor.boot
        echo = bench.command(f"TURN {turn.say.strip()}", "TURN <- ", "TURN busy")
        super().__init__(bench, "serial", boot, echo.startswith("TURN <- "))


class _OverWeb(_Queued):
    def __init__(self, bench: NimbusRig, turn: Turn) -> None:
        if turn.media:
            path, kind, body = "/api/voice", "audio/L16", _sound_of(turn, b"")
        else:
            path, kind = "/api/chat", "application/json"
            body = json.dumps({"text": turn.say}, ensure_ascii=False).encode()
        headers, boot = {**bench.authorisation(), "content-type": kind}, bench.monitor.boot
        response = bench.request(Request("POST", path, headers, body))
        if not response or response.status not in (200, 503):
            problem = f"{response.status} {response.text}" if response else "no answer"
            raise CheckFailed(f"POST {path} did not take the message: {problem}")
        super().__init__(bench, "web", boot, response.status == 200)

    def is_over(self) -> bool:
        """The newest messages, whose turns had not begun, are taken up again after a reset."""
        monitor = self._bench.monitor
        if self._place is None or self._has_ended() or monitor.boot is self._boot:
            return super().is_over()
        if not monitor.boot.is_ready:
            return monitor.is_looping
        place = monitor.boot.resumed - (self._boot.queued["web"] - self._place)
        if place > 0:
            self._boot, self._place = monitor.boot, place
        return super().is_over()

    def result(self) -> EndedTurn:
        ended = super().result()
        if not self._has_ended():
            return ended
        response = self._bench.request(Request("GET", "/api/chat", self._bench.authorisation()))
        match response and response.data:
            case {"reply": str(reply)} if reply:
                return EndedTurn(ended.outcome, [reply])
        return EndedTurn(ended.outcome, [])


def send(bench: NimbusRig, turn: Consultation) -> Sent:
    if not isinstance(turn, Turn):
        return _Synthesis(bench)
    if turn.via == "telegram":
        return _OverTelegram(bench, turn)
    return _OverSerial(bench, turn) if turn.via == "serial" else _OverWeb(bench, turn)
