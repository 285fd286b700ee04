"""The `session.*` tools, which start and stop sub-agents."""

from functools import partial

from nimbus_model.firmware.agent.memory import EVERY_SPACE, OWNER_SPACE
from nimbus_model.firmware.agent.tools import NOT_STORED, ToolCall, ToolResult
from nimbus_model.firmware.agent.world import World
from nimbus_model.firmware.health.breakers import SWITCHED_OFF
from nimbus_model.firmware.provider.adapters import Adapter
from nimbus_model.firmware.store import skills
from nimbus_model.firmware.store.files import PROJECT_MAX, FileName, plain_name_for
from nimbus_model.firmware.store.jobs import TITLE_MAX, Job, Jobs
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.text import cap_utf8, lowercase, one_line, trim

_TASK_MAX = 4095
_NAME_MAX = 23
_MODEL_MAX = 64
_ATTACHMENTS_MAX = 4
_GUEST_JOBS_MAX = 2


def _check_materials(world: World, job: Job) -> ToolResult | None:
    if not job.project and not job.attach:
        return None
    if not world.files:
        return ToolResult("files need an SD card", "failed")
    if len(job.attach) > _ATTACHMENTS_MAX:
        return ToolResult.invalid("attach takes 4 files")
    for attachment in job.attach:
        if not (name := FileName.of_both(attachment)) or not world.files.find(name):
            return ToolResult(f"no such file: {attachment}", "not_found")
    return None


def _check_rights(world: World, job: Job) -> ToolResult | None:
    if job.space == OWNER_SPACE:
        return _check_materials(world, job)
    if job.project or job.attach or job.skill:
        return ToolResult("files and skills are the owner's", "forbidden")
    guests = sum(other.space != OWNER_SPACE and not other.is_over for other in world.jobs.all)
    is_full = guests >= _GUEST_JOBS_MAX
    return ToolResult("the 2 slots for guests are in use", "failed") if is_full else None


def _job_for(call: ToolCall) -> Job:
    def field(name: str, size: int) -> str:
        return cap_utf8(trim(json.text(call.arguments, name)), size)

    return Job(
        chat=call.origin.chat,
        space=call.origin.space,
        task=field("task", _TASK_MAX),
        name=plain_name_for(field("name", _NAME_MAX)),
        project=plain_name_for(field("project", PROJECT_MAX)),
        skill=field("skill", skills.ID_MAX),
        host=lowercase(field("provider", _NAME_MAX)),
        model=field("model", _MODEL_MAX),
        attach=[cap_utf8(json.text(name), 80) for name in json.items(call.arguments, "attach")],
    )


def _repeats(asked: Job, other: Job) -> bool:
    return (
        not other.is_over
        and (other.chat, other.task, other.attach) == (asked.chat, asked.task, asked.attach)
        and other.name == (asked.name or other.tag)
        and asked.host in ("", other.host)
        and asked.model in ("", other.model)
    )


def _spawn(world: World, call: ToolCall) -> ToolResult:
    job = _job_for(call)
    if not job.task:
        return ToolResult.invalid("task is required")
    if not world.breakers.allows("sub-agents"):
        return ToolResult(f"sub-agents are {SWITCHED_OFF}", "forbidden")
    if job.host and world.provider.hosts(job.host) != [job.host]:
        return ToolResult.invalid("that provider is not set up")
    if twin := next((other for other in world.jobs.all if _repeats(job, other)), None):
        return ToolResult(f"Already running as {twin.tag}")
    if refusal := _check_rights(world, job):
        return refusal
    skill, note = world.skills and world.skills.find(job.skill), ""
    if job.skill and not (skill and skill.is_approved):
        job.skill, note = "", ", without the skill: it is not approved"
    if problem := world.jobs.add(job):
        return ToolResult(problem, "failed")
    return ToolResult(f"Started {job.tag}{note}")


def _terminate(world: World, call: ToolCall) -> ToolResult:
    for job in world.jobs.all:
        is_theirs = call.origin.space in (OWNER_SPACE, job.space)
        if is_theirs and job.is_active and job.tag == call.arguments["id"]:
            stored = world.jobs.change(job, state="cancelled")
            if job.remote:
                Adapter.of(job.host, world.provider, world.settings).cancel(job.remote)
            return ToolResult(f"Stopped {job.tag}") if stored else NOT_STORED
    return ToolResult("no such sub-agent is running", "not_found")


def _list(jobs: Jobs, call: ToolCall) -> ToolResult:
    space = call.origin.space
    return ToolResult.of({"jobs": jobs.to_json(EVERY_SPACE if space == OWNER_SPACE else space)})


def add_session_tools(world: World) -> None:
    world.tools.add("session.spawn", partial(_spawn, world))
    world.tools.add("session.terminate", partial(_terminate, world))
    world.tools.add("session.list", partial(_list, world.jobs))


def session_digest(jobs: Jobs, space: str) -> list[str]:
    return [
        f"- {job.tag} ({job.name}) {job.state}"
        + (f" on {job.host}/{job.model}" if job.remote or job.state == "done" else "")
        + (f", {job.tokens} tokens" if job.tokens else "")
        + (", result pending" if job.awaits else "")
        + f": {one_line(cap_utf8(job.task, TITLE_MAX))}"
        + (" (0 turns)" if job.state == "queued" else " (1 turn)")
        for job in jobs.all
        if job.space == space
    ]
