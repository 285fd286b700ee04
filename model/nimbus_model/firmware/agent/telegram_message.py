"""What the firmware reads from a message of a filtered update."""

import re

from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import prompt_text
from nimbus_model.firmware.util.text import cap_utf8, one_line

_QUOTE_MAX = 2000
_NAME_MAX = 128
_ADDRESSED = re.compile(r"/[\w-]+@([\w-]+)(?:[ \n]|\Z)", re.ASCII)


def text_of(message: json.Json) -> str:
    names = ("text", "rich_message", "caption") if isinstance(message, dict) else ()
    return next((json.text(message, name) for name in names if name in message), "")


def addressee_of(text: str) -> str:
    return command[1] if (command := _ADDRESSED.match(text)) else ""


def context_of(message: json.Object) -> str:
    quoted = text_of(message.get("quote", message.get("reply_to_message")))
    context = quoted and f"[QUOTED] {one_line(cap_utf8(quoted, _QUOTE_MAX))}\n"
    for kind in ("document", "photo", "video", "audio"):
        if kind in message:
            name = one_line(cap_utf8(json.text(message, kind, "file_name"), _NAME_MAX))
            context += f"{prompt_text('attached')} {kind}{name and f' {name}'}\n"
    return context
