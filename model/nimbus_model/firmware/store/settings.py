"""The owner's settings, as data/settings.json declares them."""

from nimbus_model.board.board import Board
from nimbus_model.firmware.net.http_client import Service
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import json_asset
from nimbus_model.firmware.util.text import (
    byte_length,
    cap_utf8,
    clamp,
    parse_integer,
    repair_utf8,
    split_list,
    trim,
)

_SPACE = "nimbus"
_COUNTER_MAX = 2**52
_TURN_HOSTS = {"openai", "anthropic", "custom"}
_PREFIXES = {
    "openai": "oai",
    "anthropic": "ant",
    "mistral": "mist",
    "custom": "cust",
    "telegram": "tg",
}


def _items(value: str) -> list[str]:
    return [trim(item) for item in split_list(value, ",")]


class Settings:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._declared: json.Object = json_asset("settings.json")
        self.has_failed_write = False

    def get(self, name: str) -> str:
        stored = self._board.nvs.get(_SPACE, name)
        return repair_utf8(stored) if stored else self.default_of(name)

    def default_of(self, name: str) -> str:
        return json.text(self._declared, name, "default")

    def is_on(self, name: str) -> bool:
        return self.get(name) == "1"

    def number(self, name: str) -> int:
        lowest, highest = (int(self._declared[name][end]) for end in ("from", "to"))
        return clamp(parse_integer(self.get(name)) or 0, lowest, highest)

    def take_number(self, name: str, lowest: int = 1) -> int:
        counted = parse_integer(self.get(name)) or 0
        number = max(0 if counted > _COUNTER_MAX else counted, lowest)
        self.set(name, str(number + 1))
        return number

    def set(self, name: str, value: str) -> bool:
        stored = self._board.nvs.set(_SPACE, name, value.encode())
        if not stored:
            self.has_failed_write = True
            self._board.log("E", "settings", f"cannot store {name}")
        return stored

    def is_editable(self, name: str) -> bool:
        return name in self._declared and "internal" not in self._declared[name]

    def fit(self, name: str, value: str) -> str:
        rules = self._declared[name]
        return cap_utf8(value, rules["max"]) if "cut" in rules else value

    def check(self, name: str, value: str) -> str:
        kind, limit = self._declared[name]["kind"], self._declared[name]["max"]
        if byte_length(value) > limit:
            return f"is longer than {limit} bytes"
        if not value or kind == "text":
            return ""
        if kind == "switch":
            return "" if value in ("0", "1") else "must be 0 or 1"
        if kind == "number":
            lowest, highest = self._declared[name]["from"], self._declared[name]["to"]
            fits = (number := parse_integer(value)) is not None and lowest <= number <= highest
            return "" if fits else f"must be from {lowest} to {highest}"
        if kind == "chats":
            valid = all(parse_integer(chat) is not None for chat in _items(value))
            return "" if valid else "must be chat ids with commas between"
        if kind == "hosts":
            return (
                "" if {*_items(value)} <= _TURN_HOSTS else "must name openai, anthropic or custom"
            )
        if kind == "speech_host":
            return "" if value in ("mistral", "openai") else "must be mistral or openai"
        if not all(" " < letter < "\x7f" for letter in value):
            return "must be printable ASCII without spaces"
        if kind == "url" and not value.startswith(("https://", "http://")):
            return "must start with https:// or http://"
        return ""

    def of_host(self, host: str, name: str) -> str:
        return self.get(_PREFIXES[host] + name) if host in _PREFIXES else ""

    def is_set_up(self, host: str) -> bool:
        needed = ("Base", "Model") if host == "custom" else ("Key",)
        return all(self.of_host(host, name) for name in needed)

    def service(self, host: str) -> Service:
        base, dial, key = (self.of_host(host, name) for name in ("Base", "Dial", "Key"))
        if not key or (host == "custom" and base.startswith("http://")):
            headers = ""
        elif host == "anthropic":
            headers = f"anthropic-version: 2023-06-01\r\nx-api-key: {key}\r\n"
        else:
            headers = f"Authorization: Bearer {key}\r\n"
        return Service(base, dial, self.get("caCert"), headers, host == "custom")

    def telegram_owner(self) -> str:
        return self.owner_chat() if self.get("tgToken") else ""

    def allows_chat(self, chat: str) -> bool:
        return chat in _items(self.get("tgAllow"))

    def owner_chat(self) -> str:
        return trim(self.get("tgAllow").partition(",")[0])
