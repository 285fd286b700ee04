"""An HTTP request as the routes see it, and their answer."""

from collections.abc import Callable
from typing import NamedTuple, Self
from urllib.parse import unquote_to_bytes

from nimbus_model.firmware.net.http_reader import HttpMessage
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import parse_integer, repair_utf8
from nimbus_model.firmware.web.event_stream import EventStream


class Response(NamedTuple):
    status: int
    body: bytes = b""
    content_type: str = "application/json"
    produce: "Callable[[EventStream], Response] | None" = None

    @classmethod
    def of(cls, value: json.Object, status: int = 200) -> Self:
        return cls(status, json.dump(value))

    @classmethod
    def error(cls, status: int, message: str) -> Self:
        return cls.of({"error": message}, status)


def path_of(message: HttpMessage) -> str:
    return message.target.partition(b"?")[0].decode("latin-1")


def _percent_decode(text: bytes) -> str:
    return repair_utf8(unquote_to_bytes(text.replace(b"+", b" "))).partition("\0")[0]


def _form(text: bytes) -> dict[str, str]:
    pairs = (pair.partition(b"=") for pair in text.split(b"&") if pair)
    return {_percent_decode(name): _percent_decode(value) for name, _, value in pairs}


def _spelling(value: json.Json) -> str:
    if isinstance(value, bool):
        return str(int(value))
    return value if isinstance(value, str) else json.dump(json.copy(value)).decode()


class Request:
    def __init__(self, message: HttpMessage) -> None:
        self.message = message
        self.parameters = _form(message.target.partition(b"?")[2])
        self.is_readable = True
        labelled = message.header("content-type").lower().startswith("application/json")
        if message.body.lstrip(b" \t\r\n").startswith(b"{") or (labelled and message.body):
            body = json.parse(message.body)
            self.is_readable = isinstance(body, dict)
            for name, value in body.items() if self.is_readable else ():
                if value is not None:
                    self.parameters[name] = _spelling(value)
        else:
            self.parameters |= _form(message.body)

    def text(self, name: str) -> str:
        return self.parameters.get(name, "")

    def integer(self, name: str) -> int | None:
        return parse_integer(self.text(name))

    def path_part(self, number: int) -> bytes:
        return unquote_to_bytes(path_of(self.message).split("/")[number].encode("latin-1"))

    def typed(self) -> json.Object:
        body = json.parse(self.message.body)
        return body if isinstance(body, dict) else self.parameters

    def numbers(self) -> json.Object:
        parsed = {name: json.parse(text.encode()) for name, text in self.parameters.items()}
        return {
            name: json.copy(value)
            for name, value in parsed.items()
            if json.number(value) is not None
        }
