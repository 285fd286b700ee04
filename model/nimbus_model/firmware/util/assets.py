"""The firmware's data files, which the C++ build compiles in."""

import json
import re
from functools import cache
from typing import Any

from nimbus_model.firmware.util.text import trim
from nimbus_model.sources import FIRMWARE_DIR


@cache
def asset(file: str) -> str:
    return (FIRMWARE_DIR / "data" / file).read_text(encoding="utf-8-sig")


@cache
def json_asset(file: str) -> Any:
    return json.loads(asset(file))


@cache
def _passages(file: str) -> dict[str, str]:
    _, *parts = re.split(r"^=== (.*)$", asset(file), flags=re.MULTILINE)
    return {name: trim(text) for name, text in zip(parts[::2], parts[1::2], strict=True)}


def prompt_text(name: str) -> str:
    return _passages("prompt.txt")[name]


def notice(name: str) -> str:
    return _passages("notices.txt")[name]


def limit(name: str) -> int:
    return int(json_asset("limits.json")[name])
