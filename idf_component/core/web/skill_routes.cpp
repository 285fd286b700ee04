#include "web/skill_routes.hpp"

#include "agent/skill_tools.hpp"
#include "web/tool_route.hpp"

namespace nimbus {
namespace {

Response show(const Skills& skills, const Request& request) {
  const std::optional<Skill> skill = skills.find(request.text("id"));
  if (!skill) return Response::error(404, "no such skill");
  return json_response([&](JsonWriter& out) { skill->write_members(out.text("md", skill->text)); });
}

Response save(Skills& skills, const Request& request) {
  const std::string_view id = request.text("id"), text = request.text("md");
  if (const auto problem = Skills::check(id, text); !problem.empty()) {
    return Response::error(400, problem);
  }
  const auto problem = skills.save({std::string(id), std::string(text), false, true});
  return problem.empty() ? Response::ok() : Response::error(507, problem);
}

Response judge(Skills& skills, const Request& request, bool approves) {
  // The page sends the text that it showed, which the agent may have replaced since.
  const std::optional<Skill> skill = skills.find(request.text("id"));
  const std::string_view shown = request.text("md");
  if (approves && !shown.empty() &&
      (skill ? shown != skill->text : skills.has(request.text("id")))) {
    return Response::error(409, "the skill has changed; read it again");
  }
  return response_of(judge_skill(skills, request.text("id"), approves));
}

}  // namespace

void add_skill_routes(Router& router, Skills& skills) {
  router.read("GET", "/api/skills/list", [&](const Request&) {
    return json_response([&](JsonWriter& out) { write_skills(out, skills); });
  });
  router.read("GET", "/api/skills/get",
              [&](const Request& request) { return show(skills, request); });
  router.write("POST", "/api/skills/save",
               [&](const Request& request) { return save(skills, request); });
  router.write("POST", "/api/skills/approve",
               [&](const Request& request) { return judge(skills, request, true); });
  router.write("POST", "/api/skills/delete",
               [&](const Request& request) { return judge(skills, request, false); });
}

}  // namespace nimbus
