"""Base64, for short values."""

import base64


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def from_base64(text: str) -> bytes:
    """Empty for anything that is not base64."""
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        return b""
