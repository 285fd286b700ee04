"""UTF-8 text. Caps count bytes, as they do on the device."""

import codecs
import re
import string
from typing import TypeVar

_INTEGER = re.compile(r"-?[0-9]{1,19}")
_LOWERCASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_CAPITALS = (
    *((0x41, 0x5A), (0xC0, 0xD6), (0xD8, 0xDE), (0x100, 0x12E), (0x132, 0x176), (0x179, 0x17D)),
    *((0x218, 0x21A), (0x386, 0x3AB), (0x400, 0x42F), (0x48A, 0x4BE)),
)
_FOLDED = {
    code: chr(code).lower() for first, last in _CAPITALS for code in range(first, last + 1)
} | {0x3C2: chr(0x3C3)}

Number = TypeVar("Number", int, float)


def _replace_one_byte(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "?", error.start + 1


codecs.register_error("nimbus_repair", _replace_one_byte)


def repair_utf8(data: bytes) -> str:
    return data.decode("utf-8", "nimbus_repair")


def byte_length(text: str) -> int:
    return len(text.encode())


def cap_utf8(text: str, size: int) -> str:
    return text.encode()[:size].decode("utf-8", "ignore")


def trim(text: str) -> str:
    return text.strip(" \t\r\n")


def lowercase(text: str) -> str:
    return text.translate(_LOWERCASE)


def split_list(text: str, separator: str) -> list[str]:
    """As repeated `take_until`: a final separator starts no item."""
    return text.removesuffix(separator).split(separator) if text else []


def parse_integer(text: str) -> int | None:
    return int(text) if _INTEGER.fullmatch(text) and -(2**63) <= int(text) < 2**63 else None


def clamp(value: Number, lowest: Number, highest: Number) -> Number:
    return max(lowest, min(value, highest))


def one_line(text: str) -> str:
    return text.replace("\n", " ").replace("\r", " ")


def has_every_word(text: str, words: str) -> bool:
    text = text.translate(_FOLDED)
    return all(word in text for word in words.translate(_FOLDED).split(" "))


def is_url_safe(text: str, more: str = "") -> bool:
    return bool(text) and {*text} <= {*string.ascii_letters, *string.digits, *"-_", *more}
