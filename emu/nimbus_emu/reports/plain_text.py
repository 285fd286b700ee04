"""Makes a device's or a user's text safe to show."""

import os
import re

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# GitHub's runner obeys `::name` at the start of a trimmed line, and `##[name]` anywhere.
_COMMAND_START = re.compile(r"^([^A-Za-z0-9:\n]*):(?=:)", re.MULTILINE)


def is_on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def without_controls(text: str) -> str:
    """Control characters become escapes, so they can neither drive a terminal nor break XML."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def printable(text: str) -> str:
    """For standard output and error, where GitHub Actions also looks for commands."""
    text = without_controls(text)
    if is_on_github():
        return _COMMAND_START.sub(r"\1\\x3a", text).replace("##[", r"##\x5b")
    return text


def clipped(text: str, limit: int) -> str:
    """Keeps both ends, and says how much is missing between them."""
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]} […{len(text) - 2 * half:,} characters left out…] {text[-half:]}"
