"""Sub-agents, as the providers run them."""

from dataclasses import dataclass
from typing import Literal

from nimbus_emu.language.values import Duration, Node, Text
from nimbus_emu.nimbus.services.script import Question
from nimbus_emu.services.ledger import Refusal
from nimbus_emu.wire.timers import Timers

BRIEF_MARKER = "[TASK]\n"


class JobScript(Node):
    task: Text = ""
    """A part of its brief, which tells it from other sub-agents."""
    result: Text | None = None
    """What it answers. An unscripted one answers `Done: <task>`."""
    fails: bool = False
    """Makes it end in a failure."""
    takes: Duration = 30_000_000
    """How long it runs. The default is 30 s."""


@dataclass
class RemoteJob:
    id: str
    question: Question
    script: JobScript
    ends_us: int
    is_cancelled: bool = False

    @property
    def result(self) -> str:
        task = self.question.input.removeprefix(BRIEF_MARKER).partition("\n")[0]
        return f"Done: {task}" if self.script.result is None else self.script.result


class RemoteJobs:
    def __init__(self, timers: Timers) -> None:
        self._timers = timers
        self._jobs: dict[str, RemoteJob] = {}
        self.waiting: list[JobScript] = []

    def start(self, prefix: str, question: Question) -> RemoteJob:
        fitting = (each for each in self.waiting if each.task in question.input)
        script = next(fitting, JobScript())
        self.waiting = [each for each in self.waiting if each is not script]
        name = f"{prefix}_job{len(self._jobs) + 1}"
        self._jobs[name] = RemoteJob(name, question, script, self._timers.now_us() + script.takes)
        return self._jobs[name]

    def find(self, name: str) -> RemoteJob:
        if name not in self._jobs:
            raise Refusal(404, f"'{name}' was not found.")
        return self._jobs[name]

    def started_for(self, script: JobScript) -> RemoteJob | None:
        return next((job for job in self._jobs.values() if job.script is script), None)

    def state_of(self, job: RemoteJob) -> Literal["running", "cancelled", "failed", "done"]:
        if job.is_cancelled:
            return "cancelled"
        if self._timers.now_us() < job.ends_us:
            return "running"
        return "failed" if job.script.fails else "done"
