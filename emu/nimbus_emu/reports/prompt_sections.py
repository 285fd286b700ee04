"""Splits prompts at their headings, and finds the sections that an earlier turn had too."""

import re
from typing import NamedTuple

_BEFORE_HEADING = re.compile(r"\n\n(?=## [A-Z]|\[[A-Z ]+\]\n)")
_HEADING = re.compile(r"## ([A-Z][A-Z ]*)|\[([A-Z ]+)\]")
_SECTIONS_MAX = 20


class Section(NamedTuple):
    title: str
    text: str
    size: int
    # Where the same text first appears.
    first_turn: int
    anchor: int
    is_repeat: bool


class PromptSplitter:
    """One for each scenario."""

    def __init__(self) -> None:
        self._seen: dict[str, Section] = {}

    def split(self, prompt: str, turn: int) -> list[Section]:
        return [
            self._section(text, turn) for text in _BEFORE_HEADING.split(prompt, _SECTIONS_MAX - 1)
        ]

    def _section(self, text: str, turn: int) -> Section:
        if text in self._seen:
            return self._seen[text]._replace(is_repeat=True)
        heading = _HEADING.match(text)
        title = (heading[1] or heading[2]).strip().capitalize() if heading else "Start"
        size = len(text.encode(errors="replace"))
        self._seen[text] = Section(title, text, size, turn, len(self._seen), is_repeat=False)
        return self._seen[text]
