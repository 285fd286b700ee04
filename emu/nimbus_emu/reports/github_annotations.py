"""Workflow commands that put failures beside the scenario's lines on GitHub."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from nimbus_emu.bench.suite import Result
from nimbus_emu.reports.overview import is_bad
from nimbus_emu.reports.plain_text import clipped, without_controls

_MESSAGE_MAX = 4000
_TITLE_MAX = 200
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def _place(result: Result, message: str) -> dict[str, str]:
    """Nothing for a file outside the checkout, which GitHub could not show."""
    checkout = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    path = Path(result.path).resolve()
    if not os.path.isfile(path) or not path.is_relative_to(checkout):
        return {}
    line = re.search(re.escape(result.path) + r":([0-9]+):", message)
    return {"file": path.relative_to(checkout).as_posix(), "line": line[1] if line else "1"}


def _command(level: str, result: Result, message: str) -> str:
    properties = {**_place(result, message), "title": clipped(result.name, _TITLE_MAX)}
    listed = ",".join(
        f"{key}={without_controls(value).translate(_IN_PROPERTY)}"
        for key, value in properties.items()
    )
    text = clipped(without_controls(message), _MESSAGE_MAX)
    return f"::{level} {listed}::{text.translate(_IN_MESSAGE)}"


def annotations(results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        if is_bad(result):
            yield _command("error", result, result.message)
        if result.warnings:
            yield _command("warning", result, "\n".join(result.warnings))
