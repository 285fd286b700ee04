"""Checks what became of each scripted sub-agent."""

from nimbus_emu.errors import CheckFailed, Location
from nimbus_emu.runner.bench import Bench
from nimbus_emu.runner.checks import check
from nimbus_emu.scenario.agent_step import SubAgent
from nimbus_emu.scenario.values import SECOND

# The scenario's last step may have been the spawn.
_START_TIMEOUT = 30 * SECOND


def check_sub_agent(bench: Bench, script: SubAgent, at: Location) -> None:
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
