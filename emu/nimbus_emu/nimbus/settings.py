"""The device settings that a scenario may choose, as the firmware declares them."""

import re
from typing import Annotated

from pydantic import AfterValidator

from nimbus_emu.language.values import Text, problem, refuse_unknown_keys
from nimbus_emu.plugins import current_project

# The harness sets the addresses, so that a scenario cannot send a device anywhere else.
_HARNESS_OWNED = ("Base", "Dial", "caCert")
_HOSTS = r"( *(openai|anthropic|custom) *(,|$))*"


def _check(settings: dict[str, str]) -> dict[str, str]:
    declared = current_project().data("settings.json")
    names = [name for name, rules in declared.items() if "internal" not in rules]
    refuse_unknown_keys(settings, [name for name in names if not name.endswith(_HARNESS_OWNED)])
    checked = {}
    for name, value in settings.items():
        rules = declared[name]
        if rules["kind"] == "switch":
            value = {"true": "1", "false": "0"}.get(value, value)
            if value not in ("0", "1"):
                raise problem(f"`{name}` is true or false", name)
        if rules["kind"] == "number" and not (
            re.fullmatch("[0-9]{1,9}", value) and rules["from"] <= int(value) <= rules["to"]
        ):
            raise problem(f"`{name}` is a number from {rules['from']} to {rules['to']}", name)
        if rules["kind"] == "hosts" and not re.fullmatch(_HOSTS, value):
            raise problem(f"`{name}` names openai, anthropic or custom, with commas between", name)
        if rules["kind"] == "speech_host" and value not in ("mistral", "openai"):
            raise problem(f"`{name}` is mistral or openai", name)
        if len(value.encode()) > rules["max"]:
            raise problem(f"`{name}` is longer than the limit of {rules['max']} bytes", name)
        checked[name] = value
    return checked


Settings = Annotated[dict[str, Text], AfterValidator(_check)]
