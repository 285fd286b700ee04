"""What the provider answers: each turn's scripted answers, and an echo for anything else."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nimbus_emu.standins.answers import Misfit, complete, echo

_SUMMARY_MARKER = "[SUMMARISE]"
_USER_MARKER = "[USER]\n"


class Question(NamedTuple):
    """A provider request, whatever its wire format."""

    prompt: str
    input: str
    schema: dict[str, Any] | None
    body: dict[str, Any]


@dataclass(eq=False)
class Script:
    say: str
    # A mapping is completed to the schema; text is sent as it is.
    answers: list[dict[str, Any]] | list[str]
    delay_us: int
    questions: list[Question] = field(default_factory=list)
    embedded: list[str] = field(default_factory=list)
    delivered: int = 0
    misfit: Misfit | None = None

    def is_about(self, question: Question) -> bool:
        return question.input.endswith((_USER_MARKER + self.say, _USER_MARKER + self.say.strip()))

    def answer(self, question: Question) -> str:
        """The same one until it is delivered, and the last one ever after."""
        if not self.answers:
            return echo(self.say, question.schema)
        index = min(self.delivered, len(self.answers) - 1)
        answer = self.answers[index]
        if isinstance(answer, str):
            return answer
        try:
            if question.schema is None:
                raise Misfit("the device sent no schema")
            return complete(answer, question.schema)
        except Misfit as misfit:
            self.misfit = Misfit(str(misfit), (index, *misfit.at))
            return ""


class Scripts:
    def __init__(self) -> None:
        # Those of the turns in flight, oldest first.
        self.open: list[Script] = []
        self.next_summary: str | None = None

    def script_for(self, question: Question) -> Script:
        if question.input.startswith(_SUMMARY_MARKER):
            count = question.input.count("\n")
            summary, self.next_summary = self.next_summary, None
            return Script("", [f"A summary of {count} lines." if summary is None else summary], 0)
        candidates = [script for script in self.open if script.is_about(question)]
        unscripted = Script(question.input.split(_USER_MARKER, 1)[-1], [], 0)
        script = min(candidates, key=lambda script: script.delivered, default=unscripted)
        script.questions.append(question)
        return script

    def note_embedded(self, text: str) -> None:
        for script in self.open:
            script.embedded.append(text)
