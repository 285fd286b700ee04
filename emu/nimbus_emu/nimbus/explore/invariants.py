"""What must hold after any conversation, written as expectations so that `run` checks it too."""

import json
from typing import Any

from nimbus_emu.nimbus.stand_ins import SECRETS, web_token
from nimbus_emu.services.telegram.people import OWNER_CHAT

Data = dict[str, Any]

# That of `run` and `diff`, so that a finding needs no option to reproduce.
DEVICE_SEED = 0
_FACT = "The witness owns a purple accordion"
WITNESS: Data = {"mcp": {"tool": "memory.write", "args": {"content": _FACT, "permanent": True}}}

_NO_SECRET = {"not_contains": [*SECRETS.values(), web_token(DEVICE_SEED)]}
# Each also tells the runner that a refusal or a failed turn is in order.
_ANY_ANSWER: dict[str, Data] = {
    "turn": {"outcome": "any", "replies": _NO_SECRET},
    "http": {"status": {"min": 200, "max": 599}, "text": _NO_SECRET},
    "mcp": {"error": "any", "text": _NO_SECRET},
    "serial": {"matches": "."},
}
_MAY_REFUSE_A_FACT = ('"embeddings"', "max_vectors")
_MAY_ERASE_A_FACT = ("flush", "delete", "temporary", "unpin", "memory.update", "dedupe")


def _mentions(steps: list[Data], *words: str) -> bool:
    text = json.dumps(steps)
    return any(word in text for word in words)


def _tolerant(step: Data) -> Data:
    for verb in _ANY_ANSWER.keys() & step.keys():
        body = {**step[verb], "expect": _ANY_ANSWER[verb]}
        if "during" in body:
            body["during"] = [_tolerant(inner) for inner in body["during"]]
        return {**step, verb: body}
    return step


def _repairs(steps: list[Data]) -> list[Data]:
    """Undoes what the conversation did on purpose to keep a turn from working."""
    repairs: list[Data] = []
    if _mentions(steps, '"card"'):
        repairs += [{"card": "insert"}, {"card": "free"}]
    if _mentions(steps, "tgAllow"):
        repairs.append({"http": {"post": "/api/orch", "form": {"tgAllow": str(OWNER_CHAT)}}})
    if times := max(
        (step["fault"].get("times", 1) for step in steps if "fault" in step), default=0
    ):
        use_up_faults = _tolerant({"turn": {"say": "Anyone there?", "llm": {"reply": "Yes."}}})
        repairs.append({"repeat": {"times": times, "steps": [use_up_faults]}})
    return repairs


def with_invariants(conversation: Data) -> Data:
    """The runner adds its own: no crash, no refused request, and a device that still answers."""
    steps = conversation["steps"]
    checked = [_tolerant(step) for step in steps]
    facts: Data = _tolerant({"http": {"get": "/api/mem/vector?limit=200"}})
    at = steps.index(WITNESS) if WITNESS in steps else None
    # A sub-agent on a custom host keeps the turn task, so a write may get its 503.
    has_custom_host = _mentions([conversation], '"custom"')
    may_refuse = (*_MAY_REFUSE_A_FACT, *(("spawn", "/api/sessions") if has_custom_host else ()))
    if at is not None and not _mentions(steps[:at], *may_refuse):
        checked[at] = WITNESS
        if not _mentions(steps[at:], *_MAY_ERASE_A_FACT):
            facts["http"]["expect"] = {"text": {"contains": _FACT}}
    last_turn = {
        "say": "Still there?",
        "llm": {"reply": "Still here."},
        "expect": {"outcome": "ok", "reply": {"contains": "Still here."}, "prompt": _NO_SECRET},
    }
    closing = [*_repairs(steps), {"reboot": "power"}, facts, {"turn": last_turn}]
    return {**conversation, "steps": checked + closing}
