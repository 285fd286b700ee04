"""Assembles the system prompt within a budget of bytes."""

import sys
from dataclasses import dataclass

from nimbus_model.firmware.store.scratchpad import Scratchpad
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import prompt_text
from nimbus_model.firmware.util.config import FIRMWARE_VERSION
from nimbus_model.firmware.util.text import byte_length, cap_utf8, one_line

_CONVERSATION_MAX = 3000
_CONVERSATION_LINE_MAX = 1000
_OMITTED_RESERVE = 160


@dataclass
class PromptInputs:
    directive: str
    running_memory: str
    has_card: bool
    has_telegram: bool
    tools: list[json.Object]
    scratchpad: Scratchpad | None
    memories: list[str]
    conversation: list[json.Object]
    budget: int


class _Assembler:
    def __init__(self, budget: int) -> None:
        self._room = budget - _OMITTED_RESERVE - 2
        self._sections: list[str] = []
        self._omitted: list[str] = []

    def add(self, name: str, *lines: str) -> None:
        self.add_text(name, "\n".join((prompt_text(name), *lines)))

    def add_text(self, name: str, section: str) -> None:
        if byte_length(section) <= self._room:
            self._sections.append(section)
            self._room -= byte_length(section) + 2
        else:
            self._omitted.append(name)

    def add_list(
        self, name: str, lines: list[str], cap: int = sys.maxsize, keep_last: bool = False
    ) -> None:
        size, count = byte_length(prompt_text(name)), 0
        for line in reversed(lines) if keep_last else lines:
            size += 1 + byte_length(line)
            if size > min(cap, self._room):
                break
            count += 1
        if count:
            self.add(name, *(lines[-count:] if keep_last else lines[:count]))
        elif lines:
            self._omitted.append(name)

    def finish(self) -> str:
        if self._omitted:
            self._sections.append(f"{prompt_text('omitted')} {', '.join(self._omitted)}")
        return "\n\n".join(self._sections)


def _capabilities(inputs: PromptInputs) -> list[str]:
    return [
        f"SD card: {'present' if inputs.has_card else 'absent'}",
        f"Telegram: {'on' if inputs.has_telegram else 'off'}",
        "Tools:",
        *(f"- {tool['name']}: {tool['description']}" for tool in inputs.tools),
    ]


def _scratchpad(pad: Scratchpad) -> list[str]:
    return [
        f"Active: {pad.active or '(nothing)'}",
        *(f"- ({name}) {item}" for name, tier in pad.tiers.items() for item in tier),
        prompt_text("scratchpad_instruction"),
    ]


def _conversation_line(row: json.Object) -> str:
    text = one_line(cap_utf8(json.text(row, "text"), _CONVERSATION_LINE_MAX))
    return f"{json.text(row, 'role')}: {text}"


def compose_prompt(inputs: PromptInputs) -> str:
    prompt = _Assembler(inputs.budget)
    prompt.add("rules")
    prompt.add_text("identity", f"{prompt_text('identity')} {FIRMWARE_VERSION}.")
    prompt.add("directive", inputs.directive)
    if inputs.running_memory:
        prompt.add("running_memory", inputs.running_memory)
    prompt.add("capabilities", *_capabilities(inputs))
    prompt.add("sessions", "None.")
    if inputs.scratchpad:
        prompt.add("scratchpad", *_scratchpad(inputs.scratchpad))
    prompt.add_list("memories", inputs.memories)
    prompt.add("explainer")
    conversation = [_conversation_line(row) for row in inputs.conversation]
    prompt.add_list("conversation", conversation, _CONVERSATION_MAX, keep_last=True)
    return prompt.finish()
