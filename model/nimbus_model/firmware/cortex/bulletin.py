"""The memory bulletin: a briefing on the owner's facts, for every prompt of the owner's."""

from collections.abc import Iterator
from heapq import nlargest

from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.provider.wire import Question
from nimbus_model.firmware.store.fact import Fact
from nimbus_model.firmware.store.notes import Note, NoteFile
from nimbus_model.firmware.util.assets import prompt_text
from nimbus_model.firmware.util.text import cap_utf8, one_line, trim

_FACTS_PER_SECTION = 10
_LINE_MAX = 300
_BYTES_PER_WORD = 10


def _by_importance(fact: Fact) -> tuple[float, int]:
    return fact.state.importance, fact.id


def _by_date(fact: Fact) -> tuple[float, int]:
    return fact.state.created, fact.id


_SECTIONS = (
    ("Identity", "identity", _by_importance),
    ("Recent", "", _by_date),
    ("Decisions", "decision", _by_date),
    ("Important", "", _by_importance),
    ("Preferences", "preference", _by_importance),
    ("Goals", "goal", _by_date),
    ("Events", "event", _by_date),
    ("Observations", "observation", _by_date),
)


def _lines(facts: list[Fact]) -> Iterator[str]:
    yield "[BULLETIN]"
    for heading, kind, rank in _SECTIONS:
        fitting = [fact for fact in facts if kind in ("", fact.state.type)]
        if best := nlargest(_FACTS_PER_SECTION, fitting, key=rank):
            yield f"## {heading}"
            yield from (f"- {one_line(cap_utf8(fact.content, _LINE_MAX))}" for fact in best)


def _keep(world: World, text: str) -> bool:
    file = NoteFile.bulletin(world.board, world.options)
    return file.load().text == text or file.save(Note(text))


def make_bulletin(world: World, words: int) -> str:
    if not (facts := [fact for fact in world.memory.facts if fact.space == OWNER_SPACE]):
        _keep(world, "")
        return "empty"
    instructions = f"{prompt_text('write_bulletin')} {words}."
    answer = world.provider.ask(Question(False, instructions, "\n".join(_lines(facts))))
    text, problem = cap_utf8(trim(answer.content.decode()), words * _BYTES_PER_WORD), answer.problem
    if not problem:
        problem = "empty answer" if not text else "" if _keep(world, text) else "not stored"
    world.breakers.note("bulletin", problem)
    if problem:
        world.board.log("W", "cortex", f"no bulletin: {problem}")
    return "provider_failed" if problem else "ok"
