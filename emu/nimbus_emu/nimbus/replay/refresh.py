"""Rewrites the requests of a scenario's recording to what the firmware sends now."""

import json
from pathlib import Path
from typing import Any

import yaml

from nimbus_emu.bench.suite import Result, load_variants, run_loaded
from nimbus_emu.files import read_text, write_text
from nimbus_emu.language.document import Loaded
from nimbus_emu.language.matching import is_equal
from nimbus_emu.nimbus.clocks import without_clock
from nimbus_emu.nimbus.replay.recorded_scenario import compact
from nimbus_emu.targets.base import Backend


def _value_of(mapping: Any, key: str) -> yaml.Node:
    node: yaml.Node = next(value for name, value in mapping.value if name.value == key)
    return node


def _rewritten(text: str, requests: dict[int, str]) -> str:
    """Everything else stays as it was written, comments too."""
    exchanges = _value_of(yaml.compose(text, yaml.SafeLoader), "recording").value
    for index in sorted(requests, reverse=True):
        node = _value_of(exchanges[index], "request")
        start = node.start_mark.index
        end = start + len(text[start : node.end_mark.index].rstrip())
        request = requests[index]
        quoted = "'{}'".format(request.replace("'", "''"))
        plain = quoted if request.isprintable() else json.dumps(json.dumps(json.loads(request)))
        text = text[:start] + plain + text[end:]
    return text


def refresh_recording(path: Path, backend: Backend, seed: int) -> int:
    """Returns how many requests changed. A scenario that fails for another reason is left."""
    loaded = load_variants(path, backend.project)
    if isinstance(loaded, Result) or not loaded[0].scenario.recording:
        return 0
    scenario, source = loaded[0]
    if run_loaded(loaded[0], backend, seed).status != "failed":
        return 0
    opened = [each.model_copy(update={"request": None}) for each in scenario.recording]
    lenient = Loaded(scenario.model_copy(update={"recording": opened}), source)
    if (result := run_loaded(lenient, backend, seed)).status != "passed":
        return 0
    changed = {
        index: compact(sent)
        for index, sent in result.played_back.items()
        if scenario.recording[index].request is not None
        and not is_equal(without_clock(scenario.recording[index].body), sent)
    }
    if changed:
        write_text(path, _rewritten(read_text(path, path.stat().st_size), changed))
    return len(changed)
