"""`bulletin`."""

from typing import Literal

from pydantic import Field

from nimbus_emu.bench.checks import check
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.values import SECOND, Node, Text
from nimbus_emu.nimbus.plain_requests import (
    PATIENCE,
    RequestExpect,
    check_all,
    check_used,
    scripted,
)
from nimbus_emu.nimbus.rig import NimbusRig, NimbusVerb
from nimbus_emu.nimbus.services.script import BULLETIN_MARKER, Script
from nimbus_emu.targets.base import Capability
from nimbus_emu.wire.http import Request

_BULLETIN_LOG = "cortex: bulletin outcome="


class BulletinExpect(RequestExpect):
    outcome: Literal["ok", "empty", "provider_failed"] = "ok"
    """How the attempt to make a bulletin ended."""


class Bulletin(Node):
    llm: Text | None = None
    """What the provider writes."""
    refresh: bool = False
    """Asks for it now. Otherwise the step waits for the interval."""
    expect: BulletinExpect = Field(default_factory=BulletinExpect)
    """What must happen."""


def run_bulletin(bench: NimbusRig, step: Bulletin, at: Location) -> None:
    lines, script = bench.monitor.lines, Script(BULLETIN_MARKER, [], 0, is_plain=True)
    script.answers = [] if step.llm is None else [step.llm]
    start, outcome = len(lines), ""

    def has_ended() -> bool:
        nonlocal start, outcome
        for line in lines[start:]:
            outcome = outcome or (line.text.partition(_BULLETIN_LOG)[2] if line.is_log else "")
        start = len(lines)
        return bool(outcome)

    with scripted(bench, script):
        state = bench.request(Request("GET", "/api/cortex", bench.authorisation()))
        match state and state.data:
            case {"settings": {"cortexOn": True, "cortexInterval": int(interval_s)}}:
                patience = interval_s * SECOND + PATIENCE * len(bench.device.provider)
            case _:
                raise CheckFailed("the cortex is off; set `device.settings.cortexOn`", at)
        if step.refresh:
            bench.request(Request("POST", "/api/cortex?op=refresh", bench.authorisation()))
        if not bench.timeline.wait(has_ended, patience):
            raise CheckFailed(f"no bulletin was made in {patience // SECOND} s", at)
    check("outcome", step.expect.outcome, outcome, (*at, "expect"))
    check_all(step.expect, script, {}, at)
    if outcome == "ok":
        check_used(script, at)


class BulletinVerb(NimbusVerb):
    """Waits for the cortex's next memory bulletin."""

    NAME, BODY = "bulletin", Bulletin
    OUTLASTS_ITS_EFFECTS = True

    @classmethod
    def needs(cls, body: Bulletin) -> list[str]:
        return [*cls.NEEDS, Capability.HTTP, *[Capability.VIRTUAL_TIME] * (not body.refresh)]

    def run(self, body: Bulletin, at: Location) -> None:
        run_bulletin(self.bench, body, at)
