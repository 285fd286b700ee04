"""`serial`."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.checks import check
from nimbus_emu.bench.verb import Verb
from nimbus_emu.bench.warnings import warn
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expect import Expect
from nimbus_emu.language.expectations import check_text, is_negative, is_positive
from nimbus_emu.language.matching import find_mismatch
from nimbus_emu.language.values import Duration, Node, Text


class SerialExpect(Expect):
    equals: Text | None = None
    """The console's answer, without log lines."""
    contains: Any = None
    """Text that must appear."""
    not_contains: Any = None
    """Text that must not appear."""
    matches: Any = None
    """A regular expression that must be found."""
    length: Any = None
    """The number of characters."""

    def matcher(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names if self.has(name)}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if matcher := self.matcher("contains", "not_contains", "matches", "length"):
            check_text(matcher)
        return self


def _equals_from_text(value: Any) -> Any:
    return value if isinstance(value, dict) else {"equals": value}


class Serial(Node):
    send: Text | None = None
    """A console line. Without it the step only waits for the expected output."""
    timeout: Duration = 30_000_000
    """How long to wait for what is expected. The default is 30 s."""
    expect: Annotated[
        SerialExpect, BeforeValidator(_equals_from_text, json_schema_input_type=str | SerialExpect)
    ] = Field(default_factory=SerialExpect)
    """Matchers over all output. The step lasts until `contains` and `matches` hold, or else until
    the first answer. Plain text means `equals`."""


def _answer_since(bench: Bench, start: int) -> str:
    return "\n".join(line.text for line in bench.monitor.said_since(start) if not line.is_log)


class _Output:
    """Looks at each line once, however long the wait."""

    def __init__(self, bench: Bench, is_enough: Callable[["_Output"], bool]) -> None:
        self._monitor, self._is_enough = bench.monitor, is_enough
        self._next, self._verdict = len(bench.monitor.lines), False
        self.text = ""
        self.answers: list[str] = []

    def catch_up(self) -> bool:
        if self._next < len(self._monitor.lines):
            lines, self._next = self._monitor.said_since(self._next), len(self._monitor.lines)
            self.text += "".join(f"{line.text}\n" for line in lines)
            self.answers += [line.text for line in lines if not line.is_log]
            self._verdict = self._is_enough(self)
        return self._verdict


def _check_taken(bench: Bench, step: Serial, answers: list[str], at: Location) -> None:
    """For a step that does not say what the answer is."""
    firmware, advice = bench.firmware, "If that is intended, expect that answer."
    for answer in answers:
        if answer.startswith(firmware.UNKNOWN_LINE):
            raise CheckFailed(f"the console does not know this line: {answer}\n{advice}", at)
        if answer.startswith(firmware.REFUSED_LINE):
            warn(f"the console refused this line: {answer}", at)
    if not answers and step.send and step.send.strip() and not step.expect.crash:
        warn("the console did not answer this line", at)


def run_serial(bench: Bench, step: Serial, at: Location) -> str:
    expect, timeline, was_busy = step.expect, bench.timeline, bench.firmware.is_at_work()
    awaited, deadline_us = expect.matcher("contains", "matches"), timeline.now_us + step.timeout
    matcher = expect.matcher("contains", "not_contains", "matches", "length")
    # With nothing sent, a check that something does not come lasts for the whole timeout.
    only_listens = step.send is None and bool(matcher)

    def is_enough(so_far: _Output) -> bool:
        if awaited:
            return not find_mismatch(awaited, so_far.text)
        return bool(so_far.answers) and not only_listens

    output = _Output(bench, is_enough)
    if step.send is not None:
        bench.send_line(step.send)
    if step.send is not None or matcher or expect.has("equals"):
        timeline.wait(output.catch_up, step.timeout)
    elif not expect.model_fields_set:
        warn("this step neither sends nor expects anything", at)
    if matcher and is_negative(matcher) and not timeline.is_in_side_task:
        bench.wait_until_quiet(deadline_us - timeline.now_us)
    elif not was_busy:
        bench.doubt_if_early(matcher, at)
    timeline.settle()
    output.catch_up()
    if expect.has("equals"):
        check("equals", expect.equals, "\n".join(output.answers), (*at, "expect"))
    if matcher:
        check("expect", matcher, output.text, at)
    if not awaited and not expect.has("equals") and not is_positive(expect.log):
        _check_taken(bench, step, output.answers, at)
    return output.text


class SerialVerb(Verb):
    """Sends a console line, and waits for what is expected."""

    NAME, BODY, CAN_PROBE = "serial", Serial, True

    def run(self, body: Serial, at: Location) -> str:
        self._first_line = len(self.bench.monitor.lines)
        return run_serial(self.bench, body, at)

    def reading(self, result: str) -> str:
        return _answer_since(self.bench, self._first_line)
