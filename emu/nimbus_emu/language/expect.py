"""What every step can expect."""

from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator

from nimbus_emu.console.triage import CrashKind
from nimbus_emu.language.open_node import Key, OpenNode
from nimbus_emu.language.values import Node, Text


class ExpectedCrash(Node):
    kind: CrashKind
    """What kind of crash it is."""
    task: Text | None = None
    """The task in which it happens."""


def _crash_from_kind(value: Any) -> Any:
    return {"kind": value} if isinstance(value, str) else value


class CheckKey(Key):
    KIND = "check"


class Expect(OpenNode):
    KEYS = CheckKey

    crash: Annotated[
        ExpectedCrash | None,
        BeforeValidator(_crash_from_kind, json_schema_input_type=CrashKind | ExpectedCrash | None),
    ] = None
    """The crash that must happen. Any other fails the step."""


@cache
def no_expectation() -> Expect:
    """Shared, because most steps of a long scenario have none of their own."""
    return Expect()
