"""The `files.*` tools and `artifact.save`."""

from collections.abc import Callable
from functools import partial

from nimbus_model.firmware.agent.media_slot import PendingMedia
from nimbus_model.firmware.agent.tools import NOT_STORED, ToolCall, ToolResult
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.net.http_client import StoredFile
from nimbus_model.firmware.store.files import FileName, Files, read_text
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import byte_length, clamp, has_every_word, parse_integer

_PAGE_BYTES = 4096
_SEARCHED_BYTES = 16 * 1024
_BAD_NAME = ToolResult.invalid(
    "a project has up to 24 and a name up to 48 of a-z, 0-9, -, _ and inner dots"
)
_KINDS = {
    **dict.fromkeys(("jpg", "jpeg", "png"), "photo"),
    **dict.fromkeys(("mp3", "m4a"), "audio"),
    "ogg": "voice",
}

_Use = Callable[[ToolCall, FileName, StoredFile], ToolResult]


def _name_in(call: ToolCall) -> FileName | None:
    return FileName.of(call.arguments["project"], call.arguments["name"])


def _described(name: FileName, file: StoredFile) -> json.Object:
    return {**name._asdict(), "bytes": file.size}


def _list(files: Files, call: ToolCall) -> ToolResult:
    words, found = json.text(call.arguments, "query"), []
    for name in files.names(json.text(call.arguments, "project")):
        if (file := files.find(name)) and (
            not words or has_every_word(f"{name} {read_text(file, 0, _SEARCHED_BYTES)}", words)
        ):
            found.append(_described(name, file))
    return ToolResult.of({"files": found})


def _save(files: Files, call: ToolCall) -> ToolResult:
    if not (name := _name_in(call)):
        return _BAD_NAME
    if call.origin.is_unattended and not files.surely_lacks(name):
        return ToolResult("an unattended turn may not replace a file", "forbidden")
    problem = files.save(name, call.arguments["text"])
    return ToolResult(problem, "failed") if problem else ToolResult(f"Saved as {name}")


def _read(call: ToolCall, name: FileName, file: StoredFile) -> ToolResult:
    offset = clamp(json.integer(call.arguments, "offset") or 0, 0, file.size)
    if (text := read_text(file, offset, _PAGE_BYTES)) is None:
        return ToolResult("it could not be read", "failed")
    end = offset + byte_length(text)
    return ToolResult.of(
        {"text": text, "bytes": file.size} | ({"next": end} if end < file.size else {})
    )


def _send(world: World, call: ToolCall, name: FileName, file: StoredFile) -> ToolResult:
    is_telegram = parse_integer(call.origin.chat) is not None
    if not (chat := call.origin.chat if is_telegram else world.settings.telegram_owner()):
        return ToolResult("Telegram is not set up", "failed")
    if world.media:
        return ToolResult("another file is waiting to be sent", "failed")
    kind = _KINDS.get(name.name.rpartition(".")[2], "document")
    world.media = PendingMedia(chat, kind, name.name, file)
    return ToolResult("It will be sent after this turn.")


def _with_file(files: Files, use: _Use, call: ToolCall) -> ToolResult:
    if not (name := _name_in(call)):
        return _BAD_NAME
    file = files.find(name)
    return use(call, name, file) if file else ToolResult("no such file", "not_found")


def add_file_tools(world: World, files: Files) -> None:
    uses: dict[str, _Use] = {
        "stat": lambda _, name, file: ToolResult.of(_described(name, file)),
        "read": _read,
        "send": partial(_send, world),
        "delete": lambda _, name, file: (
            ToolResult("Deleted.") if files.remove(name) else NOT_STORED
        ),
    }
    for verb, use in uses.items():
        world.tools.add(f"files.{verb}", partial(_with_file, files, use))
    for verb in ("list", "search"):
        world.tools.add(f"files.{verb}", partial(_list, files))
    world.tools.add("artifact.save", partial(_save, files))
