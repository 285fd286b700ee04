"""`matrix`: one scenario on several devices."""

import copy
import itertools
import math
from typing import Any

from nimbus_emu.language.document import BaseDevice, Loaded, validate
from nimbus_emu.language.open_node import Invalid
from nimbus_emu.language.yaml_source import as_text

_VARIANTS_MAX = 64


def _device_with(loaded: Loaded, choices: dict[str, Any]) -> BaseDevice:
    source = loaded.source
    device = copy.deepcopy(source.data.get("device", {}))
    for path, value in choices.items():
        *parents, key = path.split(".")
        holder = device
        for parent in parents:
            holder = holder.setdefault(parent, {})
            if not isinstance(holder, dict):
                source.refuse(source.line_of(("matrix", path)), f"`{parent}` has no keys")
        holder[key] = value
    try:
        return validate(type(loaded.scenario.device), device)
    except Invalid as error:
        blamed = (path for path in choices if error.location[:1] == (path.partition(".")[0],))
        source.refuse(source.line_of(("matrix", next(blamed, ""))), str(error))


def variants(loaded: Loaded, name: str) -> list[Loaded]:
    """Each is named `name`, with its choices in brackets."""
    scenario, source = loaded
    if not scenario.matrix:
        return [loaded]
    if math.prod(map(len, scenario.matrix.values())) > _VARIANTS_MAX:
        source.refuse(source.line_of(("matrix",)), f"over the limit of {_VARIANTS_MAX} variants")
    found = []
    for values in itertools.product(*scenario.matrix.values()):
        choices = dict(zip(scenario.matrix, values, strict=True))
        label = ", ".join(f"{key}={as_text(value)}" for key, value in choices.items())
        variant = scenario.on_device(_device_with(loaded, choices))
        renamed = variant.model_copy(update={"name": f"{name} [{label}]", "matrix": {}})
        found.append(Loaded(renamed, source))
    return found
