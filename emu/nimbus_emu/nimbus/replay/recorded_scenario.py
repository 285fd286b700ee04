"""Writes what a recorder heard as a scenario, without the secrets and the people."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, get_args

from nimbus_emu.language.scenario_yaml import as_yaml
from nimbus_emu.language.values import SECOND
from nimbus_emu.nimbus.consultation import TELEGRAM_TEXT_MAX
from nimbus_emu.nimbus.replay.privacy import Pseudonyms
from nimbus_emu.nimbus.replay.recorder import HeardExchange, HeardTurn
from nimbus_emu.nimbus.stand_ins import HOSTS
from nimbus_emu.services.telegram.messages import Media

Data = dict[str, Any]

_HEADER = """\
# Recorded from a live conversation. Each provider request must match one under `recording`, which
# then answers it. A turn with `llm` is answered from that instead.
"""
_POLL_SECONDS = 15
_PROTOCOL_KEYS = ("type", "role", "status", "object", "model", "name", "id", "call_id")


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def as_text(scenario: Data) -> str:
    return _HEADER + as_yaml(scenario)


class Transcriber:
    def __init__(self, secrets: Sequence[str], allowed: Sequence[int], keeps_names: bool) -> None:
        """The first of `allowed` is the owner."""
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)
        self._pseudonyms = Pseudonyms(keeps_names)
        self._allowed = allowed
        self._names = {allowed[0]: "owner"}

    def scenario(self, start: int, turns: list[HeardTurn], exchanges: list[HeardExchange]) -> Data:
        """Its exchanges have no `request` yet: the scrubbed conversation must make its own."""
        for sender in (turn.message.get("from", {}) for turn in turns):
            names = (sender.get(key) for key in ("first_name", "last_name", "username"))
            self._pseudonyms.learn_person(str(sender.get("id")), *names)
        steps: list[Data] = []
        free_since = turns[0].began_us
        for turn in turns:
            if pause := round((turn.began_us - free_since) / SECOND):
                steps.append({"wait": f"{pause}s"})
            if step := self._turn(turn):
                steps.append({"turn": step})
            free_since = turn.ended_us or 0
        # Sub-agents go on after the last message.
        if exchanges and (rest := (exchanges[-1].began_us - free_since) // SECOND) > 0:
            steps.append({"wait": f"{rest + _POLL_SECONDS}s"})
        began = datetime.fromtimestamp(start + turns[0].began_us // SECOND, UTC)
        device: Data = {"clock": f"{began:%Y-%m-%dT%H:%M:%SZ}"}
        if guests := [self._name(chat) for chat in self._allowed[1:]]:
            device["allow"] = guests
        services: dict[str, list[Data]] = {}
        for each in (each for each in exchanges if each.service not in HOSTS):
            services.setdefault(each.service, []).append(self._canned(each))
        return {
            "name": "A recorded conversation",
            "device": device,
            **({"services": services} if services else {}),
            "steps": steps,
            "recording": [self._exchange(each) for each in exchanges if each.service in HOSTS],
        }

    def _canned(self, heard: HeardExchange) -> Data:
        """Without the query and the headers, which is where a key would be."""
        request, response = heard.request, heard.response
        assert response
        entry: Data = {request.method.lower(): request.path, "times": 1}
        # A host that could not be reached has no status.
        entry |= {} if response.status == 200 else {"status": response.status or 502}
        entry["text" if isinstance(response.data, str) else "json"] = self._scrub(response.data)
        return entry | {"delay": f"{heard.took_us // 1000}ms"}

    def _name(self, chat: int) -> str:
        return self._names.setdefault(
            chat, f"{'group' if chat < 0 else 'person'}-{len(self._names) + 1}"
        )

    def _turn(self, turn: HeardTurn) -> Data | None:
        message = turn.message
        step: Data = {
            "say": self._scrub(message.get("text") or message.get("caption") or "")[
                :TELEGRAM_TEXT_MAX
            ]
        }
        if not step["say"].strip():
            step = {}
        if media := next((kind for kind in get_args(Media) if kind in message), None):
            step["media"] = media
        if not step:
            return None
        chat = message["chat"]["id"]
        if chat < 0 and chat != self._allowed[0]:
            step["group"] = self._name(chat)
            chat = message.get("from", {}).get("id", 0)
        if (sender := self._name(chat)) != "owner":
            step["from"] = sender
        if turn.is_edit:
            step["edited"] = True
        return step | {"expect": {"reply": self._scrub("".join(turn.replies)) or None}}

    def _exchange(self, heard: HeardExchange) -> Data:
        request, response = heard.request, heard.response
        assert response
        exchange: Data = {
            "service": heard.service,
            "call": f"{request.method} {request.path}",
            "delay": f"{heard.took_us // 1000}ms",
        }
        if response.status != 200:
            exchange["status"] = response.status
        if isinstance(response.data, str):
            exchange["content_type"] = "text/plain"
        return exchange | {"response": self._scrub(response.text)}

    def _scrub(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {
                key: part if key in _PROTOCOL_KEYS and isinstance(part, str) else self._scrub(part)
                for key, part in value.items()
            }
        if isinstance(value, list):
            return [self._scrub(part) for part in value]
        if not isinstance(value, str):
            return value
        for secret in self._secrets:
            value = value.replace(secret, "(secret)")
        # Inside JSON, escapes would hide a name and a replacement could break the syntax.
        if (inner := _json_object(value)) is not None:
            return compact(self._scrub(inner))
        return self._pseudonyms.scrub(value.encode(errors="replace").decode())


def _json_object(text: str) -> Data | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
