"""`verify`: what any working firmware does with a chat, whatever was said in it."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, cast

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.checks import show
from nimbus_emu.bench.verb import StepLoop
from nimbus_emu.bench.warnings import warn
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.files import read_text
from nimbus_emu.nimbus.consultation import Turn
from nimbus_emu.nimbus.firmware import NimbusFirmware
from nimbus_emu.nimbus.holdings import stored_facts, stored_messages
from nimbus_emu.nimbus.rig import NimbusVerb
from nimbus_emu.nimbus.turn_result import TurnResult
from nimbus_emu.targets.base import Capability

# A firmware may cut a long message, and fold its lines.
_COMPARED_CHARACTERS = 80
# A summary leaves the last two messages. Without one, short messages before them stay too.
_ALWAYS_KEPT, _USUALLY_KEPT, _SHORT_BYTES = 2, 4, 1500
_FACT = "Zyxt qwop checks that a turn's effects are applied"


def _start_of(text: str) -> str:
    return " ".join(text[: 4 * _COMPARED_CHARACTERS].split())[:_COMPARED_CHARACTERS].strip()


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(part)


def _holds(result: TurnResult, text: str, message: str) -> bool:
    """The message that is being answered does not count as an earlier one with the same words."""
    if text in (result.prompt or "") or (not message and text in (result.input or "")):
        return True
    text = " ".join(text.split())
    shown = " ".join(" ".join(_texts_in(result.request)).split())
    return shown.count(text) > " ".join(message.split()).count(text)


@dataclass
class _Chat:
    recent: deque[str] = field(default_factory=lambda: deque(maxlen=_USUALLY_KEPT))
    # For each of those messages, how many summaries had been asked for when its turn ended.
    summaries: deque[int] = field(default_factory=lambda: deque(maxlen=_USUALLY_KEPT))


class Verify(NimbusVerb):
    """Checks what any working firmware does. `prompts` checks that the provider is shown each later
    message, the conversation so far and the firmware's rules. `history` cuts the power and looks
    for those messages. `effects` stores a fact in a turn, cuts the power and looks for it."""

    NAME, BODY = "verify", Literal["prompts", "history", "effects"]
    NEEDS = (*NimbusVerb.NEEDS, Capability.HTTP)

    def __init__(self, bench: Bench, runner: StepLoop) -> None:
        super().__init__(bench, runner)
        self._chats: dict[str, _Chat] = defaultdict(_Chat)
        # Hashes, because a chat may be very long. The newest are kept to name what is missing.
        self._said: Counter[int] = Counter()
        self._newest: deque[str] = deque(
            maxlen=bench.backend.project.limit("flash_history_rows") // 2
        )
        self._rules = ""

    def run(self, body: str, at: Location) -> None:
        if body == "prompts":
            self._rules = self._own_rules(at)
            cast(NimbusFirmware, self.bench.firmware).on_turn = self._watch
        elif body == "history":
            self._check_history(at)
        else:
            self._check_effects(at)

    def _own_rules(self, at: Location) -> str:
        path = self.bench.backend.project.sources / "data" / "prompt.txt"
        _, *parts = re.split(r"(?m)^=== (.*)$", read_text(path, 1_000_000).replace("\r\n", "\n"))
        passages = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
        if not (rules := passages.get("rules", next(iter(passages.values()), ""))):
            raise CheckFailed(f"{path} has no rules to look for in the prompt", at)
        return rules

    def _watch(self, turn: Turn, result: TurnResult, at: Location) -> None:
        if result.outcome != "ok":
            return
        chat = self._chats[turn.group or (turn.sender if turn.via == "telegram" else turn.via)]
        summaries = self.bench.services.scripts.summaries_asked
        is_short = sum(len(each.encode()) for each in chat.recent) <= _SHORT_BYTES
        is_whole = is_short and {*chat.summaries} <= {summaries}
        earlier = [*chat.recent][-(_USUALLY_KEPT if is_whole else _ALWAYS_KEPT) :]
        wanted = {
            "the message": [(_start_of(turn.words), "")],
            "the firmware's rules": [(self._rules, "")],
            "the conversation so far": [(_start_of(each), turn.words) for each in earlier],
        }
        for role, text in (("user", turn.words), ("assistant", result.reply or "")):
            if text.strip():
                chat.recent.append(text)
                chat.summaries.append(summaries)
                self._newest.append(_start_of(f"{role}: {text}"))
                self._said[hash(self._newest[-1])] += 1
        for what, texts in wanted.items():
            for text, apart_from in texts:
                if not _holds(result, text, apart_from):
                    raise CheckFailed(
                        f"the provider was not shown {what}\nmissing: {show(text)}", at
                    )

    def _restart(self, at: Location) -> None:
        can_cut = Capability.POWER in self.bench.backend.capabilities
        self.do({"reboot": "power" if can_cut else "soft"}, at)

    def _check_history(self, at: Location) -> None:
        if not self._said:
            warn("no message has been answered since `verify: prompts`, so none is looked for", at)
        self._restart(at)
        # Without a card the history holds only its newest messages.
        missing = self._said.copy() if self.bench.device.sd else Counter(map(hash, self._newest))
        count = missing.total()
        missing.subtract(hash(_start_of(each)) for each in stored_messages(self.bench))
        if missing := +missing:
            named = [f"\nsuch as: {show(each)}" for each in self._newest if hash(each) in missing]
            problem = f"the history lacks {missing.total():,} of the chat's {count:,} messages"
            raise CheckFailed(f"after a power cut, {problem}{''.join(named[-1:])}", at)

    def _check_effects(self, at: Location) -> None:
        if "mem_write" not in self.bench.backend.project.data("turn_schema.json")["properties"]:
            warn("the turn schema has no `mem_write`, so no effect is checked", at)
            return
        answer = {"mem_write": [{"content": _FACT, "importance": 1}]}
        self.do({"turn": {"say": "This is a check.", "via": "serial", "llm": answer}}, at)
        self._restart(at)
        ids = [fact["id"] for fact in stored_facts(self.bench) if fact["content"] == _FACT]
        if not ids:
            raise CheckFailed("the fact of a turn's `mem_write` is not there after a power cut", at)
        self.do({"http": {"post": "/api/mem/vector", "json": {"op": "delete", "id": ids[0]}}}, at)
