"""Finds the files of an export, alone or in a folder or zip, and hands each to its reader."""

import io
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from typing import Any, TextIO, cast

from nimbus_emu.errors import BadInput
from nimbus_emu.files import encoding_of
from nimbus_emu.nimbus.replay.desktop_html import HtmlChat
from nimbus_emu.nimbus.replay.json_export import HOW_TO_EXPORT, read_json
from nimbus_emu.nimbus.replay.recording import Recording

EXPORT_BYTES_MAX = 2_000_000_000
# Deep enough for Downloads/DataExport_…/chats/chat_01/messages.html.
_DEPTH_MAX = 4
_HEAD_BYTES = 4096
_ZIP_MARK = b"PK\x03\x04"
_JSON_NAME, _FIRST_PAGE = "result.json", "messages.html"
_PAGE = re.compile(r"messages([0-9]{0,9})\.html")

File = Path | zipfile.Path


def _folder_of(file: File) -> File:
    return cast("File", file.parent)


def _size_of(file: File) -> int:
    return file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size


@contextmanager
def _opened(file: File) -> Iterator[tuple[TextIO, str]]:
    """The file as text, and its first character. `-` is standard input."""
    is_input = str(file) == "-"
    if not is_input and _size_of(file) > EXPORT_BYTES_MAX:
        raise BadInput(f"{file}: larger than the limit of {EXPORT_BYTES_MAX:,} bytes")
    with nullcontext(sys.stdin.buffer) if is_input else file.open("rb") as raw:
        buffered = io.BufferedReader(cast("Any", raw), _HEAD_BYTES)
        head = buffered.peek(_HEAD_BYTES)
        if not head:
            raise BadInput(f"{file}: the file is empty")
        encoding = encoding_of(head)
        try:
            yield (
                io.TextIOWrapper(buffered, encoding),
                head.decode(encoding, "replace").lstrip()[:1],
            )
        except UnicodeDecodeError as error:
            if error.reason in ("unexpected end of data", "truncated data"):
                raise BadInput(f"{file}: the file is cut off") from None
            raise BadInput(f"{file}: not UTF-8 or UTF-16 text; save it as UTF-8") from None


def _read_later_pages(first: File, chat: HtmlChat) -> None:
    if not (numbered := _PAGE.fullmatch(first.name)):
        return
    folder, number = _folder_of(first), int(numbered[1] or 1) + 1
    while (page := folder / f"messages{number}.html").exists():
        with _opened(page) as (text, _):
            chat.read_page(str(page), text)
        number += 1
    if page.name in chat.linked_pages or (folder / f"messages{number + 1}.html").exists():
        raise BadInput(f"{page}: this page of the chat is missing")


def _read_file(file: File, recording: Recording) -> None:
    with _opened(file) as (text, start):
        if start == "<":
            chat = HtmlChat(recording)
            chat.read_page(str(file), text)
            _read_later_pages(file, chat)
        elif start in ("{", "[", ""):
            read_json(str(file), text, recording)
        else:
            raise BadInput(
                f"{file}: no Telegram export, as it is not JSON or HTML. {HOW_TO_EXPORT}"
            )


def _read_container(path: Path, files: list[File], recording: Recording) -> None:
    exports = [file for file in files if file.name == _JSON_NAME]
    chosen = exports or [file for file in files if file.name == _FIRST_PAGE]
    if not chosen:
        raise BadInput(f"{path}: holds no {_JSON_NAME} or {_FIRST_PAGE}. {HOW_TO_EXPORT}")
    # An account's HTML export has a folder for each chat.
    is_account = not exports and all(_folder_of(file).name.startswith("chat_") for file in chosen)
    if len(chosen) > 1 and not is_account:
        raise BadInput(
            "\n  ".join([f"{path}: holds several exports; take one:", *map(str, chosen)])
        )
    for file in chosen:
        _read_file(file, recording)


def _files_in_folder(folder: Path) -> list[File]:
    """Those nearest to the top."""
    for depth in range(_DEPTH_MAX):
        patterns = ("*/" * depth + name for name in (_JSON_NAME, _FIRST_PAGE))
        if found := sorted(file for pattern in patterns for file in folder.glob(pattern)):
            return [*found]
    return []


def _is_zip(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_ZIP_MARK)) == _ZIP_MARK


def _read_zip(path: Path, recording: Recording) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            if any(entry.flag_bits & 1 for entry in archive.infolist()):
                raise BadInput(f"{path}: the zip has a password; unpack it first")
            names = sorted(archive.namelist())
            wanted = (name for name in names if PurePosixPath(name).suffix in (".json", ".html"))
            _read_container(path, [zipfile.Path(archive, name) for name in wanted], recording)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise BadInput(f"{path}: the zip is cut off or damaged") from None
    except NotImplementedError as error:
        raise BadInput(f"{path}: {error}; unpack it first") from None


def read_export(path: Path, recording: Recording) -> None:
    try:
        if path.is_dir():
            _read_container(path, _files_in_folder(path), recording)
        elif _is_zip(path):
            _read_zip(path, recording)
        else:
            _read_file(path, recording)
    except OSError as error:
        raise BadInput(f"{error.filename or path}: {error.strerror or error}") from error
