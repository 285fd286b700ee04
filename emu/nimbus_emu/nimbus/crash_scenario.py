"""Drafts a scenario from a crash: the log's last messages, then what brings such a fault on."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from nimbus_emu.console.triage import RESET_BANNER, Crash
from nimbus_emu.language.scenario_yaml import as_yaml
from nimbus_emu.nimbus.advice import advice_for

_TURNS_MAX = 10
_COMMENT_MAX = 300
_FREE_HEAP = range(20_000, 160_001)
_SAID = re.compile(r"TURN <- (.*)")
_AT_REST = re.compile(r"boot: at rest heap=([0-9]{1,9})")
_NOTE = {"content": "The spare key is under the pot.", "permanent": True}


def _last_boot(lines: Sequence[str]) -> Sequence[str]:
    banners = (index for index in reversed(range(len(lines))) if RESET_BANNER.search(lines[index]))
    return lines[next(banners, 0) :]


def _provocation(crash: Crash) -> dict[str, Any]:
    busy_turn = {
        "say": "Take your time.",
        "delay": "20s",
        "during": [
            {"when": "provider_asked", "http": {"get": "/api/state"}},
            {"when": "provider_asked", "serial": {"send": "PING"}},
        ],
    }
    write = {"turn": {"say": "Remember where the key is.", "llm": {"mem_write": [_NOTE]}}}
    many = {"repeat": {"times": 20, "steps": [{"turn": {"say": "This is message {n}."}}]}}
    match crash.kind:
        case "task_wdt" | "int_wdt" | "reset":
            slow = {"say": "Take your time again.", "via": "serial", "delay": "20s"}
            return {"steps": [{"turn": busy_turn}, {"turn": slow}, {"wait": "1m"}]}
        case "boot_loop":
            device = {"history": {"days": 365, "messages_per_day": 4}, "memories": 100}
            return {"device": device, "steps": [write, {"reboot": "power"}]}
        case "brownout":
            return {"steps": [write, {"reboot": "power"}, {"turn": {"say": "Where is the key?"}}]}
        case "tls_alloc_failed" | "abort":
            return {"limits": {"heap_growth": "2 KB"}, "steps": [many, {"turn": busy_turn}]}
        case _:
            return {"steps": [write, {"turn": busy_turn}, {"reboot": "soft"}]}


def _comment(text: str) -> str:
    """YAML has more line ends than \\n, and refuses control characters even in a comment."""
    safe = "".join(each if each.isprintable() else " " for each in text[:_COMMENT_MAX])
    return f"# {safe}".rstrip() + "\n"


def draft_scenario(crash: Crash, before: Sequence[str], places: Sequence[str], path: str) -> str:
    """`before` is the log up to the crash, and `path` is where the scenario will be."""
    boot, scenario = _last_boot(before), _provocation(crash)
    said = [text for line in boot for text in _SAID.findall(line) if text.strip()]
    turns = [{"turn": {"say": text, "via": "serial"}} for text in said[-_TURNS_MAX:]]
    device = scenario.pop("device", {})
    at_rest = [int(figure) for line in boot for figure in _AT_REST.findall(line)]
    if crash.kind in ("tls_alloc_failed", "abort") and at_rest and at_rest[-1] in _FREE_HEAP:
        device["free_heap"] = at_rest[-1]
    advice = advice_for(crash)
    header = [
        f"From a log with {crash}:",
        *(f"  {line}" for line in (crash.evidence, *places)),
        *textwrap.wrap(advice.meaning, 98),
        "Any crash fails this scenario. Change its steps until yours does, then try:",
        *(f"  {line}" for line in advice.command_lines(path)),
    ]
    body = {
        "name": f"The device runs without {crash.kind}",
        **({"device": device} if device else {}),
        **scenario,
        "steps": turns + scenario["steps"],
    }
    return "".join(map(_comment, header)) + as_yaml(body)
