"""Where the firmware's sources are. The model shares their data files and partition table."""

import json
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
_IN_WHEEL = _PACKAGE / "idf_component"

# A wheel carries its own copy. In a checkout, edits must take effect at once.
FIRMWARE_DIR = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parents[1] / "idf_component"


@cache
def firmware_data(name: str) -> Any:
    """A JSON file of `data/`. Callers share the result, so they must not change it."""
    return json.loads((FIRMWARE_DIR / "data" / name).read_bytes())
