"""A multipart/form-data request with one file, which is read from storage while it is sent."""

from random import Random
from typing import NamedTuple

from nimbus_model.firmware.net.http_client import HttpRequest, StoredFile


class Upload(NamedTuple):
    field: str
    filename: str
    file: StoredFile
    header: bytes = b""


def multipart(random: Random, path: str, fields: dict[str, str], upload: Upload) -> HttpRequest:
    boundary = random.randbytes(12).hex()
    begin = f"--{boundary}\r\nContent-Disposition: form-data; name="
    head = "".join(f'{begin}"{name}"\r\n\r\n{value}\r\n' for name, value in fields.items())
    head += f'{begin}"{upload.field}"; filename="{upload.filename}"\r\n'
    head += "Content-Type: application/octet-stream\r\n\r\n"
    return HttpRequest(
        "POST",
        path,
        f"multipart/form-data; boundary={boundary}",
        head.encode() + upload.header,
        upload.file,
        f"\r\n--{boundary}--\r\n".encode(),
    )
