"""Reads a multipart/form-data body."""

import email.parser
import email.policy
from typing import NamedTuple

from nimbus_emu.wire.http import Request


class FilePart(NamedTuple):
    name: str
    content: bytes


def is_multipart(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith("multipart/form-data")


def multipart_fields(request: Request) -> dict[str, str | FilePart] | None:
    """None when it is malformed."""
    head = f"content-type: {request.headers.get('content-type', '')}\r\n\r\n".encode("latin-1")
    message = email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(head + request.body)
    if message.defects or not message.is_multipart():
        return None
    fields: dict[str, str | FilePart] = {}
    for part in message.iter_parts():
        name, content = (
            part.get_param("name", header="content-disposition"),
            part.get_payload(decode=True),
        )
        if not isinstance(content, bytes):
            return None
        filename = part.get_filename()
        fields[str(name)] = (
            FilePart(filename, content) if filename else content.decode(errors="surrogateescape")
        )
    return fields
