"""Moves sub-agents on between messages."""

from collections.abc import Callable
from functools import partial

from nimbus_model.firmware.agent.agent import Agent, Message
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.provider.adapters import Adapter, Progress
from nimbus_model.firmware.provider.errors import gist_of
from nimbus_model.firmware.provider.wire import ProviderAnswer
from nimbus_model.firmware.store.files import FileName, read_text
from nimbus_model.firmware.store.history_log import Entry
from nimbus_model.firmware.store.history_search import channel_of
from nimbus_model.firmware.store.jobs import Job
from nimbus_model.firmware.util.assets import limit, notice
from nimbus_model.firmware.util.log import print_reply
from nimbus_model.firmware.util.text import cap_utf8, one_line, split_list

_TAG = "jobs"
_POLL_MS = 15_000
_POLL_DOUBLINGS = 3
_RUN_SECONDS = limit("sub_agent_seconds")
_KEPT_SECONDS = 30 * 60
_IDLE_MS = 3_600_000
_ATTEMPTS_MAX = 2
_RESULT_MAX = 3500
_ATTACHMENT_MAX = 16 * 1024


def _quoted(job: Job) -> str:
    lines = (f"\n> {one_line(line)}" for line in split_list(job.result, "\n"))
    return f"{job.tag} ({job.name}) {job.state}:{''.join(lines)}"


class SubAgents:
    def __init__(self, world: World, agent: Agent, send: Callable[[str, str], None]) -> None:
        self._world, self._board, self._jobs = world, world.board, world.jobs
        self._agent, self._send = agent, send

    def idle_ms(self) -> int:
        if any(map(self._is_due, self._jobs.all)):
            return 0
        now = self._board.kernel.uptime_ms
        waits = (job.next_poll_ms - now for job in self._jobs.all if job.is_active)
        return min((wait for wait in waits if wait > 0), default=_IDLE_MS)

    def step(self) -> None:
        if not (job := next(filter(self._is_due, self._jobs.all), None)):
            return
        if job.is_active:
            self._start(job) if job.state == "queued" else self._poll(job)
        elif job.awaits:
            self._deliver(job) if job.awaits == "delivery" else self._synthesise(job)
        else:
            self._jobs.remove(job)

    def supervise(self, hung_s: int) -> None:
        for job in self._jobs.all:
            silence_ms = self._board.kernel.uptime_ms - job.heard_ms
            if job.state == "running" and job.failed_polls and silence_ms >= hung_s * 1000:
                self._world.signals.emit("worker_hung", job.tag)
                self._adapter(job.host).cancel(job.remote)
                self._finish(job, ProviderAnswer("stopped: there was no news of it"))

    def _is_due(self, job: Job) -> bool:
        if job.awaits == "delivery":
            return True
        if job.is_over:
            return self._jobs.seconds_unchanged(job) >= _KEPT_SECONDS
        if not self._world.has_heap_for_work:
            return False
        if job.is_active:
            return job.next_poll_ms <= self._board.kernel.uptime_ms
        beside = (other for other in self._jobs.all if other.chat == job.chat)
        return not any(other.is_active or other.awaits == "delivery" for other in beside)

    def _adapter(self, host: str) -> Adapter:
        return Adapter.of(host, self._world.provider, self._world.settings)

    def _brief_of(self, job: Job) -> str | None:
        skills, files, brief = self._world.skills, self._world.files, f"[TASK]\n{job.task}"
        if skills and (skill := skills.find(job.skill)) and skill.is_approved:
            brief += f"\n\n[SKILL {skill.id}]\n{skill.text}"
        for name in map(FileName.of_both, job.attach):
            file = files.find(name) if name and files else None
            if not file or (text := read_text(file, 0, _ATTACHMENT_MAX)) is None:
                return None
            brief += f"\n\n[DOCUMENT {name}]\n{text}" + "\n(cut)" * (file.size > _ATTACHMENT_MAX)
        return brief

    def _record(self, job: Job, role: str, text: str) -> None:
        now = self._world.calendar.now() or 0
        self._world.history.append(Entry(job.tag, role, "message", text, now))

    def _start(self, job: Job) -> None:
        world = self._world
        if job.attempts >= _ATTEMPTS_MAX:
            return self._finish(job, ProviderAnswer("the device restarted twice while starting it"))
        self._jobs.change(job, attempts=job.attempts + 1)
        if (brief := self._brief_of(job)) is None:
            return self._finish(job, ProviderAnswer("its files could not be read"))
        if job.attempts == 1:
            self._record(job, "user", brief)
        priority = job.host or world.settings.get("subPrio")
        hosts = world.provider.hosts(priority) if priority else world.provider.turn_hosts
        progress = Progress("unknown", ProviderAnswer("no API key"))
        for host in hosts:
            model = (host == hosts[0] and job.model) or world.settings.of_host(host, "Model")
            progress = self._adapter(host).start(model, brief)
            if progress.state != "unknown":
                state = "running" if progress.state == "running" else job.state
                self._jobs.change(job, host=host, model=model, remote=progress.remote, state=state)
                break
        if progress.state != "running":
            return self._finish(job, progress.answer)
        job.next_poll_ms = self._board.kernel.uptime_ms + _POLL_MS
        job.heard_ms = self._board.kernel.uptime_ms
        world.signals.emit("worker_started", job.name)
        return self._board.log("I", _TAG, f"{job.tag} running on {job.host}")

    def _poll(self, job: Job) -> None:
        progress = self._adapter(job.host).poll(job.remote)
        if progress.state == "finished":
            self._finish(job, progress.answer)
        elif self._jobs.seconds_unchanged(job) >= _RUN_SECONDS:
            self._adapter(job.host).cancel(job.remote)
            self._finish(job, ProviderAnswer("timed out after 30 minutes"))
        else:
            if has_failed := progress.state == "unknown":
                self._board.log("W", _TAG, f"{job.tag}: {progress.answer.problem}")
            else:
                job.heard_ms = self._board.kernel.uptime_ms
            job.failed_polls = min(job.failed_polls + 1, _POLL_DOUBLINGS) if has_failed else 0
            job.next_poll_ms = self._board.kernel.uptime_ms + (_POLL_MS << job.failed_polls)

    def _finish(self, job: Job, answer: ProviderAnswer) -> None:
        whole, files = answer.problem or answer.content.decode(), self._world.files
        result = cap_utf8(whole, _RESULT_MAX)
        result += "\n(cut)" if result != whole else ""
        name = FileName.of(job.project, f"{job.name}-{job.tag}.md")
        if not answer.problem and name and files:
            problem = files.save(name, whole)
            result += f"\n\nNot saved: {problem}" if problem else f"\n\nSaved as {name}"
        self._record(job, "assistant", whole)
        self._jobs.change(
            job,
            state="error" if answer.problem else "done",
            result=result,
            tokens=answer.tokens,
            awaits="delivery",
            attempts=0,
        )
        self._world.signals.emit(
            "worker_failed" if answer.problem else "worker_completed", job.name
        )
        self._world.breakers.note("sub-agents", gist_of(answer.problem))
        self._board.log("I", _TAG, f"{job.tag} {job.state}")

    def _deliver(self, job: Job) -> None:
        if job.is_handed_over:
            self._jobs.change(job, awaits="synthesis")
            return
        heading = notice("job_done" if job.state == "done" else "job_failed")
        report, job.is_handed_over = f"{heading} {job.name}\n\n{job.result}", True
        print_reply(self._board, job.chat, report)
        self._send(job.chat, report)

    def _synthesise(self, first: Job) -> None:
        chat, may_try = first.chat, first.attempts < _ATTEMPTS_MAX
        fresh = [job for job in self._jobs.all if job.chat == chat and job.awaits == "synthesis"]
        for job in fresh:
            job.attempts += 1
        self._jobs.change(first)
        if may_try:
            results, send = "\n".join(map(_quoted, fresh)), partial(self._send, chat)
            self._agent.run(
                Message(channel_of(chat), chat, first.space, results, "synthesis", send, "results")
            )
        for job in fresh:
            self._jobs.change(job, awaits="", result="")
