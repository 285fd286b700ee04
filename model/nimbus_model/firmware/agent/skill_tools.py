"""The `skill.*` tools, and the owner's /skill command."""

from functools import partial

from nimbus_model.firmware.agent.memory import OWNER_SPACE
from nimbus_model.firmware.agent.tools import NOT_STORED, ToolCall, ToolResult, Tools
from nimbus_model.firmware.store.skills import Skill, Skills
from nimbus_model.firmware.util import json
from nimbus_model.firmware.util.assets import notice
from nimbus_model.firmware.util.text import lowercase, trim

_NOT_FOUND = ToolResult("no such skill", "not_found")
_NOT_THE_AUTHOR = ToolResult("only its author may change that skill", "forbidden")


def _is_agents_to_change(skills: Skills, name: str) -> bool:
    old = skills.find(name)
    return old.is_agents if old else not skills.has(name)


def _get(skills: Skills, call: ToolCall) -> ToolResult:
    if not (skill := skills.find(call.arguments["id"])):
        return _NOT_FOUND
    if not skill.is_approved:
        return ToolResult("it awaits approval", "forbidden")
    return ToolResult(skill.text)


def _save(skills: Skills, call: ToolCall) -> ToolResult:
    skill = Skill(call.arguments["id"], call.arguments["md"])
    if problem := skill.check():
        return ToolResult.invalid(problem)
    if not _is_agents_to_change(skills, skill.id):
        return _NOT_THE_AUTHOR
    if problem := skills.save(skill):
        return ToolResult(problem, "failed")
    return ToolResult("Saved. It is inert until the owner approves it.")


def _remove(skills: Skills, call: ToolCall) -> ToolResult:
    if not skills.has(name := call.arguments["id"]):
        return _NOT_FOUND
    if not _is_agents_to_change(skills, name):
        return _NOT_THE_AUTHOR
    return ToolResult("Deleted.") if skills.remove(name) else NOT_STORED


def listed(skills: Skills) -> json.Object:
    return {"skills": [skill.to_json() for skill in skills.all()]}


def judge_skill(skills: Skills, name: str, approves: bool) -> ToolResult:
    if not approves:
        if not skills.has(name):
            return _NOT_FOUND
        return ToolResult("Deleted.") if skills.remove(name) else NOT_STORED
    if not (skill := skills.find(name)):
        return _NOT_FOUND
    return NOT_STORED if skills.save(skill._replace(is_approved=True)) else ToolResult("Approved.")


def run_skill_command(skills: Skills | None, text: str, space: str) -> str | None:
    command, _, rest = trim(text).partition(" ")
    if lowercase(command.partition("@")[0]) != "/skill":
        return None
    if space != OWNER_SPACE:
        return notice("owner_only")
    if not skills:
        return notice("skills_need_card")
    verb, _, name = trim(rest).partition(" ")
    verb, name = lowercase(verb), trim(name)
    if verb == "show":
        return (skills.find(name) or _NOT_FOUND).text
    if verb in ("approve", "deny"):
        return judge_skill(skills, name, verb == "approve").text
    lines = (
        f"- {each.id}" + " (awaits approval)" * (not each.is_approved) for each in skills.all()
    )
    return "\n".join([notice("skill_usage"), *lines])


def add_skill_tools(tools: Tools, skills: Skills) -> None:
    tools.add("skill.list", lambda _: ToolResult.of(listed(skills)))
    tools.add("skill.get", partial(_get, skills))
    tools.add("skill.save", partial(_save, skills))
    tools.add("skill.delete", partial(_remove, skills))
