"""Takes the time out of what Nimbus sends, because it depends on how fast the target is."""

import re
from typing import Any

_NOW = re.compile(r"(?<=\[NOW\] )[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8}Z")
_TIME_OF_DAY = re.compile(r"(?<=\[NOW\] [0-9]{4}-[0-9]{2}-[0-9]{2}T)[0-9:]{8}")


def without_clock(value: Any) -> Any:
    """The time of a turn depends on how long the target took for the earlier ones."""
    if isinstance(value, dict):
        return {key: without_clock(part) for key, part in value.items()}
    if isinstance(value, list):
        return [without_clock(part) for part in value]
    return _NOW.sub("(the time)", value) if isinstance(value, str) else value


def without_time_of_day(text: str) -> str:
    return _TIME_OF_DAY.sub("hh:mm:ss", text)
