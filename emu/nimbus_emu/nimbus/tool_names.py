"""A tool has a dotted name, and another on the wire, because providers allow no dots."""

import re
from typing import Any

from nimbus_emu.language.values import as_list, problem
from nimbus_emu.nimbus.services.script import TURN_TOOL
from nimbus_emu.plugins import current_project


def wire_name(tool: str) -> str:
    return re.sub("[_-]", r"-\g<0>", tool).replace(".", "_")


def wire_names() -> dict[str, str]:
    dotted = (tool["name"] for tool in current_project().data("tools.json"))
    return {name: wire_name(name) for name in dotted} | {TURN_TOOL: TURN_TOOL}


def find_tool(name: str) -> str | None:
    """Its name on the wire, from any spelling."""
    plain = re.sub("[._-]", "", name)
    return next((wire for wire in wire_names().values() if re.sub("[_-]", "", wire) == plain), None)


def as_on_the_wire(expected: Any) -> Any:
    """For an expectation of the tools on offer."""
    if isinstance(expected, list):
        return [*map(as_on_the_wire, expected)]
    if isinstance(expected, str):
        return find_tool(expected) or re.sub(r"(?<=\w)\.", "_", expected)
    if not isinstance(expected, dict):
        return expected
    spelt = {
        key: part if key == "matches" else as_on_the_wire(part) for key, part in expected.items()
    }
    for name in as_list(spelt.get("not_contains", [])):
        is_a_name = isinstance(name, str) and re.fullmatch(r"[\w-]+", name)
        if is_a_name and not any(name in wire for wire in wire_names().values()):
            raise problem(f"the firmware has no tool `{name}`, so this cannot fail", "not_contains")
    return spelt
