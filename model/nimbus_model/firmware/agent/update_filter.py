"""Reduces an answer to getUpdates to what the firmware reads, without recursion."""

import re
from collections.abc import Iterator

_DEPTH_KEPT, _RESULT_DEPTH = 6, 2
# A string that never ends gives an empty token.
_TOKEN = re.compile(rb'("(?:[^"\\]++|\\.)*+"|[{}\[\]:,]|[^{}\[\]:," \t\r\n]+)|".*', re.DOTALL)
_CLOSERS = {b"{": b"}", b"[": b"]"}
_BLOCKS = {b"paragraph", b"heading", b"pre", b"footer", b"pullquote", b"details", b"thinking"}
_ON_A_NEW_LINE = {b"label", b"blocks", b"cells", b"caption", b"credit"}
_TEXTS = {
    *(b"", b"text", b"summary", b"credit", b"caption", b"label"),
    *(b"expression", b"alternative_text"),
}


class _RichText:
    def __init__(self) -> None:
        self.text, self._gap = bytearray(), b""

    def take_string(self, key: bytes, value: bytes) -> None:
        if key == b"type" and value in _BLOCKS:
            self.break_line()
        elif key == b"url":
            self.text += b" (%b)" % value
        elif key == b"align" and not self._gap:
            self._gap = b" | "
        elif key in _TEXTS:
            self.text += (self._gap if self.text else b"") + value
            self._gap = b" " if key == b"label" else b""

    def take_key(self, key: bytes) -> None:
        if key == b"label":
            self._gap = b""
        if key in _ON_A_NEW_LINE:
            self.break_line()

    def break_line(self) -> None:
        self._gap = b" " if self._gap == b" " else rb"\n"


def _pass_over(tokens: Iterator[bytes]) -> list[bytes]:
    inside, depth = [], 1
    for token in tokens:
        inside.append(token)
        if not (depth := depth + (token in _CLOSERS) - (token in _CLOSERS.values())):
            break
    return inside


def _text_of(inside: list[bytes]) -> bytes:
    rich, key = _RichText(), b""
    for previous, token, following in zip([b"", *inside], inside, [*inside[1:], b""], strict=False):
        if token.startswith(b'"') and following == b":":
            rich.take_key(key := token[1:-1])
        elif token.startswith(b'"'):
            rich.take_string(key if previous == b":" else b"", token[1:-1])
        elif (previous, token) == (b",", b"["):
            rich.break_line()
    return bytes(rich.text)


def filter_update(answer: bytes, is_cut: bool) -> bytes:
    out: list[bytes] = []
    closers, key, whole = b"", b"", (0, b"")
    tokens = filter(None, _TOKEN.findall(answer))
    for token in tokens:
        is_rich = key == b'"rich_message"'
        most = _RESULT_DEPTH if token == b"[" else _DEPTH_KEPT
        if token in _CLOSERS and (is_rich or len(closers) >= most):
            inside = _pass_over(tokens)
            out.append(b'"%b"' % _text_of(inside) if is_rich else b"{}")
            whole = len(out), closers
        else:
            if token == b",":
                whole = len(out), closers
            elif token in _CLOSERS:
                closers = _CLOSERS[token] + closers
            elif token in (b"}", b"]"):
                closers = closers[1:]
            out.append(token)
        key = key if token == b":" else token
    return b"".join(out[: whole[0]]) + whole[1] if is_cut else b"".join(out)
