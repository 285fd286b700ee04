"""The `agent` step, which scripts a sub-agent."""

from pydantic import Field

from nimbus_emu.bench.bench import Bench
from nimbus_emu.bench.checks import check
from nimbus_emu.bench.verb import StepLoop
from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.language.expectations import ExpectedData, ExpectedText
from nimbus_emu.language.values import SECOND, Node
from nimbus_emu.nimbus.rig import NimbusRig, NimbusVerb
from nimbus_emu.nimbus.services.remote_jobs import JobScript

# The scenario's last step may have been the spawn.
_START_TIMEOUT = 30 * SECOND


class SubAgentExpect(Node):
    brief: ExpectedText = None
    """The task with its skill and documents."""
    request: ExpectedData = None
    """The body of the request that started it."""
    provider: ExpectedText = None
    """The provider that ran it."""
    cancelled: bool | None = None
    """Whether the device cancelled it."""


class SubAgent(JobScript):
    checks: SubAgentExpect = Field(default_factory=SubAgentExpect, alias="expect")
    """What must have happened when the scenario ends."""


def check_sub_agent(bench: NimbusRig, script: SubAgent, at: Location) -> None:
    jobs = bench.services.jobs
    bench.timeline.wait(lambda: jobs.started_for(script), _START_TIMEOUT)
    if not (job := jobs.started_for(script)):
        raise CheckFailed("the device never started this sub-agent", at)
    actual = {
        "brief": job.question.input,
        "request": job.question.body,
        "provider": job.question.provider,
        "cancelled": job.is_cancelled,
    }
    for name in filter(script.checks.has, actual):
        check(name, getattr(script.checks, name), actual[name], (*at, "expect"))


class AgentVerb(NimbusVerb):
    """Scripts a sub-agent that a later step starts."""

    NAME, BODY = "agent", SubAgent

    def __init__(self, bench: Bench, runner: StepLoop) -> None:
        super().__init__(bench, runner)
        self._scripts: list[tuple[SubAgent, Location]] = []

    def run(self, body: SubAgent, at: Location) -> None:
        # A copy, so that each round of a `repeat` is a sub-agent of its own.
        self._scripts.append((script := body.model_copy(), at))
        self.bench.services.jobs.waiting.append(script)

    def finish(self) -> None:
        for script, at in self._scripts:
            check_sub_agent(self.bench, script, at)
