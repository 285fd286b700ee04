"""What became of a turn: for its checks, for a pytest test, and for the report."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from nimbus_emu.bench.transcript import RecordedTurn
from nimbus_emu.nimbus.consultation import Consultation, Turn
from nimbus_emu.nimbus.services.script import Script

_ANSWERS_MAX = 8


@dataclass
class TurnResult:
    outcome: str
    replies: list[str]
    calls: int
    embedded: list[str]
    # Of the last provider call, if there was one.
    prompt: str | None = None
    input: str | None = None
    request: dict[str, Any] | None = None
    turn: Any = None
    tools: list[str] = field(default_factory=list)
    tool_results: list[str] = field(default_factory=list)
    providers: list[str] = field(default_factory=list)

    @property
    def reply(self) -> str | None:
        return "".join(self.replies) if self.replies else None


def _as_shown(turn: Turn) -> str:
    return f"[{turn.media}] {turn.words}" if turn.media else turn.say


@dataclass
class NotedTurn:
    turn: Consultation
    script: Script
    # None when the scenario stopped during the turn.
    result: TurnResult | None = None

    @property
    def answers(self) -> list[str]:
        """What the provider delivered."""
        if not (questions := self.script.questions):
            return []
        return [
            str(
                replace(self.script, delivered=index).answer(
                    questions[min(index, len(questions) - 1)]
                )
            )
            for index in range(min(self.script.delivered, _ANSWERS_MAX))
        ]

    def recorded(self, number: int) -> RecordedTurn:
        turn, result, questions = self.turn, self.result, self.script.questions
        return RecordedTurn(
            number=number,
            sender=turn.sender if isinstance(turn, Turn) else "sub-agents",
            via=turn.via if isinstance(turn, Turn) else "synthesis",
            say=_as_shown(turn) if isinstance(turn, Turn) else "[FRESH RESULTS]",
            outcome=result.outcome if result else None,
            replies=result.replies if result else [],
            calls=len(questions),
            prompt=questions[-1].prompt if questions else None,
            input=questions[-1].input if questions else None,
            answers=self.answers,
            parsed=json.dumps(result.turn) if result and result.turn is not None else None,
        )
