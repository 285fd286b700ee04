"""What the providers answer: each turn's scripted answers, and defaults for anything else."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nimbus_emu.nimbus.services.answers import Misfit, complete, echo
from nimbus_emu.nimbus.services.streams import Pace

TURN_TOOL = "orch_turn"
BULLETIN_MARKER = "[BULLETIN]\n"
_SUMMARY_MARKER = "[SUMMARISE]"
_USER_MARKER = "[USER]\n"
_RESULTS_MARKER = "[FRESH RESULTS]\n"


@dataclass
class Question:
    """A provider request, whatever its wire format."""

    provider: str
    prompt: str
    input: str
    schema: dict[str, Any] | None
    body: dict[str, Any]
    # The names that it may call besides `orch_turn`.
    tools: list[str] = field(default_factory=list)
    tool_results: list[str] = field(default_factory=list)
    # Whether the turn is wanted as a call of `orch_turn`.
    wants_call: bool = False

    @property
    def is_synthesis(self) -> bool:
        return _RESULTS_MARKER in self.input.partition(_USER_MARKER)[0]


class Answer(NamedTuple):
    text: str | None = None
    # Each with its arguments as JSON.
    calls: tuple[tuple[str, str], ...] = ()
    is_refusal: bool = False
    is_cut_off: bool = False

    def __str__(self) -> str:
        return "\n".join([*map(" ".join, self.calls), *filter(None, [self.text])])


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name))


def _call_of(tool: Any, question: Question) -> tuple[str, str]:
    if not question.tools:
        raise Misfit("the device offered no tools; is orchLoop on, and a round left?", ("tools",))
    if not isinstance(tool, dict) or "name" not in tool or tool.keys() - {"name", "args"}:
        raise Misfit("a tool call is {name, args}", ("tools",))
    # A model can also invent a tool, so one that was not offered is called all the same.
    invented, arguments = str(tool["name"]).replace(".", "_"), tool.get("args", {})
    name = next((each for each in question.tools if _letters(each) == _letters(invented)), invented)
    return name, arguments if isinstance(arguments, str) else json.dumps(arguments)


def _completed(scripted: dict[str, Any], question: Question) -> Answer:
    turn = dict(scripted)
    if "refusal" in turn:
        return Answer(str(turn["refusal"]), is_refusal=True)
    tools, is_cut_off = turn.pop("tools", []), bool(turn.pop("cut_off", False))
    calls = tuple(
        _call_of(tool, question) for tool in (tools if isinstance(tools, list) else [tools])
    )
    if calls and not turn:
        return Answer(None, calls)
    if question.schema is None:
        raise Misfit("the device sent no schema")
    text = complete(turn, question.schema)
    if is_cut_off:
        return Answer(text[: len(text) // 2], is_cut_off=True)
    return _as_wanted(text, question, calls)


def _as_wanted(text: str, question: Question, calls: tuple[tuple[str, str], ...] = ()) -> Answer:
    return Answer(None, (*calls, (TURN_TOOL, text))) if question.wants_call else Answer(text)


@dataclass(eq=False)
class Script:
    say: str
    # A mapping is completed to the schema; text is sent as it is.
    answers: list[dict[str, Any]] | list[str]
    delay_us: int
    is_synthesis: bool = False
    # For the chat service or a bulletin, which want text and no turn.
    is_plain: bool = False
    pace: Pace = field(default_factory=Pace)
    questions: list[Question] = field(default_factory=list)
    embedded: list[str] = field(default_factory=list)
    delivered: int = 0
    misfit: Misfit | None = None

    def is_about(self, question: Question) -> bool:
        if self.is_plain:
            is_bulletin = self.say == BULLETIN_MARKER and question.input.startswith(self.say)
            return question.schema is None and (is_bulletin or question.input == self.say)
        if self.is_synthesis:
            return question.is_synthesis
        return question.input.endswith((_USER_MARKER + self.say, _USER_MARKER + self.say.strip()))

    def answer(self, question: Question) -> Answer:
        """The same one until it is delivered, and the last one ever after."""
        if self.is_plain:
            text, ending = str(next(iter(self.answers), self._default(question))), self.pace.ending
            return Answer(text, is_refusal=ending == "refused", is_cut_off=ending == "cut_off")
        if not self.answers:
            return _as_wanted(self._default(question), question)
        index = min(self.delivered, len(self.answers) - 1)
        answer = self.answers[index]
        if isinstance(answer, str):
            return Answer(answer)
        try:
            return _completed(answer, question)
        except Misfit as misfit:
            self.misfit = Misfit(str(misfit), (index, *misfit.at))
            return Answer("")

    def _default(self, question: Question) -> str:
        if question.input.startswith(BULLETIN_MARKER):
            facts = {line for line in question.input.splitlines() if line.startswith("- ")}
            return f"A bulletin on {len(facts)} facts."
        return echo(self.say, question.schema)


class Scripts:
    def __init__(self) -> None:
        # Those of the turns in flight, oldest first.
        self.open: list[Script] = []
        self.next_summary: str | None = None
        self.summaries_asked = 0
        # What this firmware calls the fields that a scenario names otherwise.
        self.own_names: dict[str, str] = {}

    def script_for(self, question: Question) -> Script:
        candidates = [script for script in self.open if script.is_about(question)]
        if not candidates and question.input.startswith(_SUMMARY_MARKER):
            self.summaries_asked += 1
            count = question.input.count("\n")
            summary, self.next_summary = self.next_summary, None
            return Script("", [f"A summary of {count} lines." if summary is None else summary], 0)
        said = "" if question.is_synthesis else question.input.split(_USER_MARKER, 1)[-1]
        script = min(candidates, key=lambda script: script.delivered, default=Script(said, [], 0))
        script.questions.append(question)
        return script

    def note_embedded(self, text: str) -> None:
        for script in self.open:
            script.embedded.append(text)
