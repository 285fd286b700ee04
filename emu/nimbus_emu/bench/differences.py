"""Shows how two texts or two JSON values differ, line by line."""

import difflib
import json
from collections.abc import Iterator
from typing import Any

_SHOWN_LINES = 60


def _lines(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, dict | list) and value:
        keyed = sorted(value.items()) if isinstance(value, dict) else enumerate(value)
        for key, part in keyed:
            yield from _lines(part, f"{path}.{key}".lstrip("."))
    elif isinstance(value, str) and ("\n" in value or not path):
        yield from (f"{path}| {line}" if path else line for line in value.split("\n"))
    else:
        yield f"{path}: {json.dumps(value, ensure_ascii=False)}"


def changed_lines(old: Any, new: Any, context: int = 0) -> list[str]:
    """JSON has a line for each value, or for each line of a text, under its path."""
    lines = difflib.unified_diff([*_lines(old, "")], [*_lines(new, "")], n=context, lineterm="")
    return ["…" if line.startswith("@@") else line for line in list(lines)[3:]]


def difference(old: Any, new: Any) -> str:
    lines = changed_lines(old, new, context=1)
    rest = len(lines) - _SHOWN_LINES
    return "\n".join(lines[:_SHOWN_LINES] + [f"… and {rest:,} more lines"] * (rest > 0))
