"""Assembles the system prompt within a budget of bytes."""

from dataclasses import dataclass

from nimbus_model.board.board import HARDWARE
from nimbus_model.firmware.agent.conversation import cap_for
from nimbus_model.firmware.store.scratchpad import Scratchpad
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import prompt_text
from nimbus_model.firmware.util.config import FIRMWARE_VERSION
from nimbus_model.firmware.util.text import byte_length

_CAPABILITIES_MAX = 4096
_MEMORIES_MAX = 12 * 1024
_OMITTED_RESERVE = 160


@dataclass
class PromptInputs:
    directive: str
    running_memory: str
    bulletin: str
    has_card: bool
    has_network: bool
    has_telegram: bool
    uses_tool_loop: bool
    tools: list[json.Object]
    sessions: list[str]
    scratchpad: Scratchpad | None
    memories: list[str]
    summary: str
    conversation: list[str]
    budget: int


def _size_of(text: str) -> json.Object:
    return {"bytes": byte_length(text), "tokens": (byte_length(text) + 3) // 4}


@dataclass
class Prompt:
    sections: dict[str, str]
    omitted: list[str]
    budget: int

    @property
    def text(self) -> str:
        return "\n\n".join(self.sections.values())

    @property
    def is_nearly_full(self) -> bool:
        return bool(self.omitted) or byte_length(self.text) * 10 > self.budget * 9

    def to_json(self) -> json.Object:
        sections = [
            {"name": name, **_size_of(text), "text": text} for name, text in self.sections.items()
        ]
        return {
            "budget": self.budget,
            **_size_of(self.text),
            "omitted": self.omitted,
            "sections": sections,
        }


class _Assembler:
    def __init__(self, budget: int) -> None:
        self._room = budget - _OMITTED_RESERVE - 2
        self._budget = budget
        self._sections: dict[str, str] = {}
        self._omitted: list[str] = []

    def add(self, name: str, *lines: str) -> None:
        self.add_text(name, "\n".join((prompt_text(name), *lines)))

    def add_text(self, name: str, section: str) -> None:
        if byte_length(section) <= self._room:
            self._sections[name] = section
            self._room -= byte_length(section) + 2
        else:
            self._omitted.append(name)

    def add_list(self, name: str, lines: list[str], cap: int, keep_last: bool = False) -> None:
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

    def finish(self) -> Prompt:
        if self._omitted:
            self._sections["omitted"] = f"{prompt_text('omitted')} {', '.join(self._omitted)}"
        return Prompt(self._sections, self._omitted, self._budget)


def _capabilities(inputs: PromptInputs) -> list[str]:
    fitted = HARDWARE | {"SD card": inputs.has_card}
    parts = "".join(
        f"{name}: {'present' if is_in else 'absent'}\n" for name, is_in in fitted.items()
    )
    return [
        f"{prompt_text('tools_by_loop' if inputs.uses_tool_loop else 'tools_by_fields')}\n"
        f"{parts}Network: {'up' if inputs.has_network else 'down'}\n"
        f"Telegram: {'on' if inputs.has_telegram else 'off'}\nTools:",
        *(f"- {tool['name']}: {tool['description']}" for tool in inputs.tools),
    ]


def _scratchpad(pad: Scratchpad) -> list[str]:
    return [
        f"Active: {pad.active or '(nothing)'}",
        *(f"- ({name}) {item}" for name, tier in pad.tiers.items() for item in tier),
        prompt_text("scratchpad_instruction"),
    ]


def compose_prompt(inputs: PromptInputs) -> Prompt:
    prompt = _Assembler(inputs.budget)
    prompt.add("rules")
    prompt.add_text("identity", f"{prompt_text('identity')} {FIRMWARE_VERSION}.")
    prompt.add("directive", inputs.directive)
    if inputs.running_memory:
        prompt.add("running_memory", inputs.running_memory)
    if inputs.bulletin:
        prompt.add("bulletin", inputs.bulletin)
    prompt.add_list(
        "capabilities", _capabilities(inputs), min(_CAPABILITIES_MAX, inputs.budget // 4)
    )
    if not inputs.sessions:
        prompt.add("sessions", "None.")
    prompt.add_list("sessions", inputs.sessions, inputs.budget, keep_last=True)
    if inputs.scratchpad:
        prompt.add("scratchpad", *_scratchpad(inputs.scratchpad))
    prompt.add_list("memories", inputs.memories, _MEMORIES_MAX)
    prompt.add("explainer")
    if inputs.summary:
        prompt.add("summary", inputs.summary)
    prompt.add_list(
        "conversation", inputs.conversation, cap_for(inputs.conversation), keep_last=True
    )
    return prompt.finish()
