"""The shipped firmware that a user's copy started from, which an upgrade compares it with."""

import io
import lzma
import zipfile
from collections.abc import Mapping
from pathlib import Path

from nimbus_emu.errors import BadInput
from nimbus_emu.targets.port_revision import revision_of

# Builds ignore files whose names start with a dot.
BASE_FILE = ".base.zip.xz"
# What the first release's `init --firmware` copied. It left no base of its own.
FIRST_RELEASE = Path(__file__).with_name("first-release.zip.xz")


def packed(sources: Mapping[str, bytes]) -> bytes:
    """Compressed as a whole, which halves the size."""
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        for name, content in sources.items():
            files.writestr(zipfile.ZipInfo(name), content)
    return lzma.compress(archive.getvalue())


def unpacked(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(lzma.decompress(path.read_bytes()))) as files:
            return {name: files.read(name) for name in files.namelist()}
    except (OSError, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise BadInput(f"cannot read {path}: {error}") from error


def base_of(firmware: Path) -> dict[str, bytes]:
    if (firmware / BASE_FILE).exists():
        return unpacked(firmware / BASE_FILE)
    if revision_of(firmware) == 1:
        return unpacked(FIRST_RELEASE)
    raise BadInput(f"{firmware} has no {BASE_FILE}; name the firmware it was copied from as --base")
