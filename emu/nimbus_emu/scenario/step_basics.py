"""What every step can expect."""

from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator

from nimbus_emu.faults.triage import CrashKind
from nimbus_emu.scenario.expectations import ExpectedSent, ExpectedText
from nimbus_emu.scenario.values import Node, Text

OWNER = "owner"


class ExpectedCrash(Node):
    kind: CrashKind
    task: Text | None = None


def _crash_from_kind(value: Any) -> Any:
    return {"kind": value} if isinstance(value, str) else value


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


class Expect(Node):
    log: ExpectedText = None
    """The serial output during the step."""
    crash: Annotated[
        ExpectedCrash | None,
        BeforeValidator(_crash_from_kind, json_schema_input_type=CrashKind | ExpectedCrash | None),
    ] = None
    """The crash that must happen. Any other fails the step."""
    sent: ExpectedSent = None
    """All that Telegram took during the step: {to, kind, text}, and for a file {name, bytes}."""


@cache
def no_expectation() -> Expect:
    """Shared, because most steps of a long scenario have none of their own."""
    return Expect()
