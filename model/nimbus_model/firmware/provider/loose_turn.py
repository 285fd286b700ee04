"""A host that cannot be forced may answer in prose, or put the turn in a code fence."""

from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import trim


def turn_in(text: str) -> str:
    whole = trim(text)
    if not whole or whole.startswith(("{", "[{", '["')):
        return text
    inside = whole.partition("```")[2].partition("\n")[2].rsplit("```", 1)[0]
    if trim(inside).startswith("{") and '"reply"' in inside:
        return inside
    return json.dump({"reply": whole, "memory": "", "ask": ""}).decode()
