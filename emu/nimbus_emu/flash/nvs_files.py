"""NVS as files: /nvs/<namespace>/<key>."""

from collections.abc import Iterator
from functools import partial

from nimbus_emu.errors import BadInput
from nimbus_emu.flash.stored import Absent, StoredFile, is_blank
from nimbus_model.board import nvs_format

_SECRET_KEYS = {"oaiKey", "antKey", "mistKey", "custKey", "tgToken", "webTok", "staPass"}
# On a board, ESP-IDF's Wi-Fi driver can keep its own copy of the password here.
_WIFI_SPACE = "nvs.net80211"
# An integer's type is its width in bytes, with this bit when it has a sign.
_SIGNED = 0x10
# How an active page and a full one start.
_PAGE_STATES = (b"\xfe\xff\xff\xff", b"\xfc\xff\xff\xff")


def _content(value: nvs_format.Value) -> bytes:
    width = value.type & ~_SIGNED
    if width not in (1, 2, 4, 8):
        return value.data
    return b"%d" % int.from_bytes(value.data[:width], "little", signed=width != value.type)


def nvs_files(partition: bytes) -> Iterator[StoredFile]:
    if is_blank(partition):
        raise Absent("/nvs is blank")
    contents = nvs_format.decode(partition)
    # Erasing every key leaves a page's header.
    if not contents and not partition.startswith(_PAGE_STATES):
        raise BadInput("/nvs is corrupt or encrypted: it has no readable entry")
    for (space, key), value in contents.items():
        content, is_secret = _content(value), key in _SECRET_KEYS or space == _WIFI_SPACE
        yield StoredFile(("nvs", space, key), len(content), partial(bytes, content), is_secret)
