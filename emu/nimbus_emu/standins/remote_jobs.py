"""Sub-agents, as the providers run them."""

from dataclasses import dataclass
from typing import Literal

from nimbus_emu.scenario.agent_step import SubAgent
from nimbus_emu.standins.ledger import Refusal
from nimbus_emu.standins.script import Question
from nimbus_emu.wire.timers import Timers

BRIEF_MARKER = "[TASK]\n"


@dataclass
class RemoteJob:
    id: str
    question: Question
    script: SubAgent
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
        self.waiting: list[SubAgent] = []

    def start(self, prefix: str, question: Question) -> RemoteJob:
        fitting = (each for each in self.waiting if each.task in question.input)
        script = next(fitting, SubAgent())
        self.waiting = [each for each in self.waiting if each is not script]
        name = f"{prefix}_job{len(self._jobs) + 1}"
        self._jobs[name] = RemoteJob(name, question, script, self._timers.now_us() + script.takes)
        return self._jobs[name]

    def find(self, name: str) -> RemoteJob:
        if name not in self._jobs:
            raise Refusal(404, f"'{name}' was not found.")
        return self._jobs[name]

    def started_for(self, script: SubAgent) -> RemoteJob | None:
        return next((job for job in self._jobs.values() if job.script is script), None)

    def state_of(self, job: RemoteJob) -> Literal["running", "cancelled", "failed", "done"]:
        if job.is_cancelled:
            return "cancelled"
        if self._timers.now_us() < job.ends_us:
            return "running"
        return "failed" if job.script.fails else "done"
