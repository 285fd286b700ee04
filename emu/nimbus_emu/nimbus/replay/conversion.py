"""Writes a chat as a scenario file, piece by piece."""

import math
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

from nimbus_emu.errors import BadInput
from nimbus_emu.language.scenario_yaml import as_further_steps, as_yaml
from nimbus_emu.nimbus.replay.cast import Cast, Privacy
from nimbus_emu.nimbus.replay.chat import Chat, Message
from nimbus_emu.nimbus.replay.exchanges import exchanges_of
from nimbus_emu.nimbus.replay.imported_steps import Data, StepWriter
from nimbus_emu.nimbus.replay.recording import Recording
from nimbus_emu.nimbus.replay.selection import Period

_STEPS_AT_ONCE = 100
_HEAP_FLOOR = 52_000
# Sound firmware keeps in PSRAM an index of the history, and its last prompt, input and answer.
# The prompt grows by the conversation, and with stored memories up to its budget.
_INDEX_BYTES_PER_TURN = 64
_CONVERSATION_BYTES = 12_000
_PROMPT_BUDGET = 32_768
# The first answered turn keeps a little internal heap, and it need not be the first turn.
_FIRST_ANSWER_BYTES = 128
# The firmware remembers in which topic of a forum to answer, in about 100 bytes.
_FORUM_BYTES = 128
_PRIVACY_NOTES: dict[Privacy, str] = {
    "full": "Known names, ids, phone numbers, e-mail addresses and keys are replaced.",
    "keep_names": "Names and ids are real. Phone numbers, e-mail addresses and keys are replaced.",
    "verbatim": "The names and texts are as they were sent.",
}
_WHAT_IT_CHECKS = (
    "This checks delivery, the heap, that nothing crashes, and with `verify` the prompts and the",
    "history. To check what the bot should have done, add to a turn's `llm` (such as mem_write)",
    "and to a later `expect` (such as prompt: {contains: …}). `device.state` gives it its memory.",
)


@dataclass(frozen=True)
class Plan:
    """What the user chose."""

    chat: Chat
    bot_id: str | None
    period: Period
    privacy: Privacy
    state: str | None
    # The folder for a snapshot of each prompt, relative to the scenario.
    snapshots: str | None = None


def _header(plan: Plan, writer: StepWriter, doubts: list[str]) -> str:
    lines = [
        "Imported from a Telegram export. Read the texts before sharing this.",
        _PRIVACY_NOTES[plan.privacy],
        *_WHAT_IT_CHECKS,
    ]
    if not plan.chat.has_both_sides and not plan.bot_id:
        lines.append("Updates lack the bot's answers, so the provider echoes.")
    elif not plan.bot_id:
        lines.append("The chat has no bot side (name one with --bot), so the provider echoes.")
    counts = {
        "Left out: {} message(s) without text, such as polls.": writer.left_out,
        "Not checked: {} answer(s) of the bot, kept in a step's `name`.": writer.unchecked_answers,
        "Cut to Telegram's length: {} message(s).": writer.shortened,
        "Sent without their pause: {} message(s) with no date from 1971 to 2070.": writer.undated,
    }
    lines += [form.format(count) for form, count in counts.items() if count]
    lines += doubts
    if not writer.turns:
        lines.append("No message of a person can be replayed, so this only starts the device.")
    return "".join(f"# {line}\n" for line in lines)


def _limits(plan: Plan, writer: StepWriter) -> Data:
    if writer.turns < 2:
        return {"heap_floor": _HEAP_FLOOR}
    kept = (
        (_PROMPT_BUDGET if plan.state else _CONVERSATION_BYTES)
        + _INDEX_BYTES_PER_TURN * writer.turns
        + 2 * writer.longest_exchange_bytes
    )
    internal = _FIRST_ANSWER_BYTES + _FORUM_BYTES * writer.has_topics
    growth = {"internal": internal, "psram": f"{math.ceil(kept / 1000)} KB"}
    return {"heap_floor": _HEAP_FLOOR, "heap_growth": growth}


def _head(plan: Plan, cast: Cast, writer: StepWriter) -> str:
    device = {"clock": writer.start, "allow": cast.allowed, "state": plan.state}
    return as_yaml(
        {
            "name": "Replay of a Telegram chat",
            "device": {key: value for key, value in device.items() if value},
            "limits": _limits(plan, writer),
        }
    )


def _empty_period(messages: Iterable[Message]) -> BadInput:
    days = {date // 86_400 for each in messages if 0 < (date := each.local_date or 0) < 2**35}
    problem = "no message lies between --since and --until"
    if not days:
        return BadInput(f"{problem}; the chat has none with a date")
    first, last = (
        datetime.fromtimestamp(day * 86_400, UTC).date() for day in (min(days), max(days))
    )
    return BadInput(f"{problem}; the chat runs from {first} to {last}")


def scenario_pieces(
    recording: Recording, plan: Plan, counted: Callable[[Iterable[Message]], Iterable[Message]]
) -> Iterator[str]:
    """The head depends on all the steps, so they wait in a temporary file."""
    cast = Cast(recording, plan.chat, plan.bot_id, plan.privacy)
    writer = StepWriter(cast, has_bot=plan.bot_id is not None, snapshots=plan.snapshots)
    exchanges = exchanges_of(counted(recording.messages(plan.chat)), plan.bot_id)
    chosen = (exchange for exchange in exchanges if plan.period.holds(exchange.opening))
    steps = (step for exchange in chosen for step in writer.steps_of(exchange))
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as body:
        while batch := list(islice(steps, _STEPS_AT_ONCE)):
            body.write(as_further_steps(batch))
        has_steps = body.tell() > 0
        if plan.period.is_limited and not has_steps and not writer.left_out:
            raise _empty_period(recording.messages(plan.chat))
        header = _header(plan, writer, recording.doubts([plan.chat]))
        yield header + _head(plan, cast, writer) + ("steps:\n" if has_steps else "steps: []\n")
        body.seek(0)
        if writer.consultations:
            yield as_further_steps([{"verify": "prompts"}])
        yield from iter(lambda: body.read(65_536), "")
        if writer.consultations:
            yield as_further_steps([{"verify": "history"}, {"verify": "effects"}])
