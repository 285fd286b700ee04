"""A chat's recent messages, and the summary that replaces older ones."""

from dataclasses import dataclass
from itertools import dropwhile
from typing import Self

from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.provider.wire import Question
from nimbus_model.firmware.store.notes import Note, NoteFile
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import prompt_text
from nimbus_model.firmware.util.text import byte_length, cap_utf8, one_line, trim

BYTES_MAX = 3000

_MESSAGES_MAX = 12
_LINE_MAX = 1000
_MESSAGES_KEPT = 2
_SUMMARY_MAX = 1200


def _id_of(row: json.Object) -> int:
    return json.integer(row, "id") or 0


@dataclass
class Conversation:
    summary: Note
    rows: list[json.Object]

    @classmethod
    def load(cls, world: World, chat: str, current: str = "") -> Self:
        summary = NoteFile.summary(world.board, chat, world.options).load()
        rows = world.history.recent(chat, _MESSAGES_MAX + 1)
        if summary.through >= world.history.next_id:
            summary = Note()
        if (
            rows
            and rows[-1].get("role") == "user"
            and current.startswith(json.text(rows[-1], "text"))
        ):
            rows.pop()
        return cls(
            summary,
            list(dropwhile(lambda row: _id_of(row) <= summary.through, rows[-_MESSAGES_MAX:])),
        )

    def lines(self) -> list[str]:
        return [
            f"{json.text(row, 'role')}: {one_line(cap_utf8(json.text(row, 'text'), _LINE_MAX))}"
            for row in self.rows
        ]

    def is_over_budget(self) -> bool:
        return byte_length("\n".join([prompt_text("conversation"), *self.lines()])) > BYTES_MAX


def summarise_if_needed(world: World, chat: str) -> None:
    if not world.has_heap_for_work:
        return
    conversation = Conversation.load(world, chat)
    if not conversation.is_over_budget():
        return
    del conversation.rows[-_MESSAGES_KEPT:]
    so_far = [f"summary so far: {conversation.summary.text}"] if conversation.summary.text else []
    material = "\n".join(["[SUMMARISE]", *so_far, *conversation.lines()])
    answer = world.provider.ask(Question(False, prompt_text("summarise"), material))
    if text := cap_utf8(trim(answer.content.decode()), _SUMMARY_MAX):
        world.signals.emit("compaction", chat)
        NoteFile.summary(world.board, chat, world.options).save(
            Note(text, _id_of(conversation.rows[-1]))
        )
    else:
        world.signals.warn(chat, is_near_limit=True)
        world.board.log("W", "agent", f"no summary: {answer.problem or 'empty answer'}")
