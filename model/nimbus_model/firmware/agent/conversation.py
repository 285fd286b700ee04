"""A chat's recent messages, and the summary that replaces older ones."""

from dataclasses import dataclass
from typing import Self

from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.provider.wire import Question
from nimbus_model.firmware.store.memory_config import MemoryConfig
from nimbus_model.firmware.store.notes import Note, NoteFile
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import prompt_text
from nimbus_model.firmware.util.text import byte_length, cap_utf8, one_line, trim

_BYTES_MAX = 3000
_MESSAGES_MAX = 40
_LINE_MIN = 1000
_LINE_OVERHEAD_MAX = 12
_MESSAGES_KEPT = 2
_SUMMARY_MAX = 1200


def _id_of(row: json.Object) -> int:
    return json.integer(row, "id") or 0


def cap_for(lines: list[str]) -> int:
    kept = "\n".join([prompt_text("conversation"), *lines[-_MESSAGES_KEPT:]])
    return max(byte_length(kept), _BYTES_MAX)


@dataclass
class Conversation:
    summary: Note
    rows: list[json.Object]

    @classmethod
    def load(cls, world: World, chat: str, current: str = "") -> Self:
        summary = NoteFile.summary(world.board, chat, world.options).load()
        if summary.through >= world.history.next_id:
            summary = Note()
        rows = world.history.recent(chat, 2 * _MESSAGES_MAX, summary.through)
        if (
            rows
            and rows[-1].get("role") == "user"
            and current.startswith(json.text(rows[-1], "text"))
        ):
            rows.pop()
        return cls(summary, rows)

    def lines(self, prompt_budget: int) -> list[str]:
        most = max(_LINE_MIN, prompt_budget // 4)
        return [
            f"{json.text(row, 'role')}: {one_line(cap_utf8(json.text(row, 'text'), most))}"
            for row in self.rows
        ]

    def is_over_budget(self, more_messages: int = 0, more_bytes: int = 0) -> bool:
        lines = (f"{json.text(row, 'role')}: {json.text(row, 'text')}" for row in self.rows)
        size = byte_length("\n".join([prompt_text("conversation"), *lines]))
        size += more_messages * _LINE_OVERHEAD_MAX + more_bytes
        messages = len(self.rows) + more_messages
        return messages > _MESSAGES_KEPT and (size > _BYTES_MAX or messages >= _MESSAGES_MAX)


def summarise_if_needed(world: World, chat: str) -> None:
    if not world.has_heap_for_work:
        return
    conversation = Conversation.load(world, chat)
    if not conversation.is_over_budget():
        return
    del conversation.rows[-_MESSAGES_KEPT:]
    so_far = [f"summary so far: {conversation.summary.text}"] if conversation.summary.text else []
    lines = conversation.lines(MemoryConfig.load(world.settings).prompt_budget)
    material = "\n".join(["[SUMMARISE]", *so_far, *lines])
    answer = world.provider.ask(Question(False, prompt_text("summarise"), material))
    if text := cap_utf8(trim(answer.content.decode()), _SUMMARY_MAX):
        world.signals.emit("compaction", chat)
        NoteFile.summary(world.board, chat, world.options).save(
            Note(text, _id_of(conversation.rows[-1]))
        )
    else:
        world.signals.warn(chat, is_near_limit=True)
        world.board.log("W", "agent", f"no summary: {answer.problem or 'empty answer'}")
