"""What `chat` and `bulletin` share: a provider request that wants text and no turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from nimbus_emu.bench.checks import check
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expect import Expect
from nimbus_emu.language.expectations import ExpectedData, ExpectedNumber, ExpectedText
from nimbus_emu.language.values import SECOND
from nimbus_emu.nimbus.rig import NimbusRig
from nimbus_emu.nimbus.services.script import Script

# A little over the firmware's own limits for an embedding and a provider call.
PATIENCE = 180 * SECOND


class RequestExpect(Expect):
    prompt: ExpectedText = None
    """The system prompt that the provider received."""
    input: ExpectedText = None
    """The input that the provider received."""
    request: ExpectedData = None
    """The body of the provider request."""
    calls: ExpectedNumber = None
    """How many times the provider was asked."""


@contextmanager
def scripted(bench: NimbusRig, script: Script) -> Iterator[None]:
    bench.services.scripts.open.append(script)
    try:
        yield
    finally:
        bench.services.scripts.open.remove(script)


def check_all(expect: RequestExpect, script: Script, actual: dict[str, Any], at: Location) -> None:
    last = script.questions[-1] if script.questions else None
    actual |= {
        "calls": len(script.questions),
        "prompt": last and last.prompt,
        "input": last and last.input,
        "request": last and last.body,
    }
    for name in filter(expect.has, actual):
        if name in ("prompt", "input", "request") and not last:
            problem = f"there is no {name} to check: the provider was never called"
            raise CheckFailed(problem, (*at, "expect", name))
        check(name.rstrip("_"), getattr(expect, name), actual[name], (*at, "expect"))


def check_used(script: Script, at: Location) -> None:
    if script.answers and not script.questions:
        raise CheckFailed("the scripted answer was never asked for", (*at, "llm"))
