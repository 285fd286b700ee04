"""`serial`."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.checks import check
from nimbus_emu.bench.verb import Verb
from nimbus_emu.errors import Location
from nimbus_emu.language.expect import Expect
from nimbus_emu.language.expectations import check_text
from nimbus_emu.language.matching import find_mismatch
from nimbus_emu.language.values import Duration, Node, Text


class SerialExpect(Expect):
    equals: Text | None = None
    """The console's answer, without log lines."""
    contains: Any = None
    not_contains: Any = None
    matches: Any = None
    length: Any = None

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
    expect: Annotated[
        SerialExpect, BeforeValidator(_equals_from_text, json_schema_input_type=str | SerialExpect)
    ] = Field(default_factory=SerialExpect)


def _answer_since(bench: Bench, start: int) -> str:
    return "\n".join(line.text for line in bench.monitor.said_since(start) if not line.is_log)


def run_serial(bench: Bench, step: Serial, at: Location) -> str:
    monitor, expect, start = bench.monitor, step.expect, len(bench.monitor.lines)
    awaited = expect.matcher("contains", "matches")

    def answer() -> str:
        return _answer_since(bench, start)

    def output() -> str:
        return "".join(f"{line.text}\n" for line in monitor.said_since(start))

    def is_answered() -> bool:
        if awaited:
            return not find_mismatch(awaited, output())
        return bool(answer()) or step.send is None

    if step.send is not None:
        bench.send_line(step.send)
    bench.timeline.wait(is_answered, step.timeout)
    bench.timeline.settle()
    if expect.has("equals"):
        check("equals", expect.equals, answer(), (*at, "expect"))
    if matcher := expect.matcher("contains", "not_contains", "matches", "length"):
        check("expect", matcher, output(), at)
    return output()


class SerialVerb(Verb):
    NAME, BODY, CAN_PROBE = "serial", Serial, True

    def run(self, body: Serial, at: Location) -> str:
        self._first_line = len(self.bench.monitor.lines)
        return run_serial(self.bench, body, at)

    def reading(self, result: str) -> str:
        return _answer_since(self.bench, self._first_line)
