"""/api/skills/*: the owner's side of skills."""

from functools import partial

from nimbus_model.firmware.agent.skill_tools import judge_skill, listed
from nimbus_model.firmware.store.skills import Skill, Skills
from nimbus_model.firmware.web.request import Request, Response
from nimbus_model.firmware.web.router import Router
from nimbus_model.firmware.web.tool_route import response_of


def _show(skills: Skills, request: Request) -> Response:
    if not (skill := skills.find(request.text("id"))):
        return Response.error(404, "no such skill")
    return Response.of({"md": skill.text, **skill.to_json()})


def _save(skills: Skills, request: Request) -> Response:
    skill = Skill(request.text("id"), request.text("md"), is_agents=False, is_approved=True)
    if problem := skill.check():
        return Response.error(400, problem)
    problem = skills.save(skill)
    return Response.error(507, problem) if problem else Response.of({"ok": True})


def _judge(skills: Skills, approves: bool, request: Request) -> Response:
    skill = skills.find(request.text("id"))
    shown = request.text("md")
    if approves and shown and (shown != skill.text if skill else skills.has(request.text("id"))):
        return Response.error(409, "the skill has changed; read it again")
    return response_of(judge_skill(skills, request.text("id"), approves))


def add_skill_routes(router: Router, skills: Skills) -> None:
    router.read("GET", "/api/skills/list", lambda _: Response.of(listed(skills)))
    router.read("GET", "/api/skills/get", partial(_show, skills))
    router.write("POST", "/api/skills/save", partial(_save, skills))
    router.write("POST", "/api/skills/approve", partial(_judge, skills, True))
    router.write("POST", "/api/skills/delete", partial(_judge, skills, False))
