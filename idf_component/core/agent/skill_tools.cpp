#include "agent/skill_tools.hpp"

#include "util/assets.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

ToolResult not_found() { return ToolResult::failure("not_found", "no such skill"); }

bool is_agents_to_change(const Skills& skills, std::string_view id) {
  const std::optional<Skill> old = skills.find(id);
  return old ? old->is_agents : !skills.has(id);
}

ToolResult not_the_author() {
  return ToolResult::failure("forbidden", "only its author may change that skill");
}

ToolResult get(const Skills& skills, const ToolCall& call) {
  const std::optional<Skill> skill = skills.find(call.arguments["id"].text());
  if (!skill) return not_found();
  if (!skill->is_approved) return ToolResult::failure("forbidden", "it awaits approval");
  return ToolResult::success(skill->text);
}

ToolResult save(Skills& skills, const ToolCall& call) {
  const std::string_view id = call.arguments["id"].text(), text = call.arguments["md"].text();
  if (const auto problem = Skills::check(id, text); !problem.empty()) {
    return ToolResult::invalid(problem);
  }
  if (!is_agents_to_change(skills, id)) return not_the_author();
  const std::string_view problem = skills.save({std::string(id), std::string(text)});
  if (!problem.empty()) return ToolResult::failure("failed", problem);
  return ToolResult::success("Saved. It is inert until the owner approves it.");
}

ToolResult remove(Skills& skills, const ToolCall& call) {
  const std::string_view id = call.arguments["id"].text();
  if (!skills.has(id)) return not_found();
  if (!is_agents_to_change(skills, id)) return not_the_author();
  return skills.remove(id) ? ToolResult::success("Deleted.") : ToolResult::not_stored();
}

Buffer listing(const Skills& skills) {
  Buffer text(notice("skill_usage"));
  skills.for_each([&](const Skill& skill) {
    text << "\n- " << skill.id << (skill.is_approved ? "" : " (awaits approval)");
  });
  return text;
}

}  // namespace

void write_skills(JsonWriter& out, const Skills& skills) {
  out.key("skills").array();
  skills.for_each([&](const Skill& skill) {
    skill.write_members(out.object());
    out.end_object();
  });
  out.end_array();
}

ToolResult judge_skill(Skills& skills, std::string_view id, bool approves) {
  if (!approves) {
    if (!skills.has(id)) return not_found();
    return skills.remove(id) ? ToolResult::success("Deleted.") : ToolResult::not_stored();
  }
  std::optional<Skill> skill = skills.find(id);
  if (!skill) return not_found();
  skill->is_approved = true;
  return skills.save(*skill).empty() ? ToolResult::success("Approved.") : ToolResult::not_stored();
}

std::optional<Buffer> run_skill_command(World& world, std::string_view text,
                                        std::string_view space) {
  text = trim(text);
  // In a group, Telegram adds @ and the bot's name.
  std::string_view command = take_until(text, ' ');
  if (lowercase(take_until(command, '@').substr(0, 8)) != "/skill") return std::nullopt;
  if (space != kOwnerSpace) return Buffer(notice("owner_only"));
  if (!world.skills) return Buffer(notice("skills_need_card"));
  text = trim(text);
  const std::string verb = lowercase(take_until(text, ' ').substr(0, 8));
  const std::string_view id = trim(text);
  if (verb == "show") {
    const std::optional<Skill> skill = world.skills->find(id);
    return skill ? Buffer(skill->text) : not_found().text;
  }
  if (!is_one_of(verb, {"approve", "deny"})) return listing(*world.skills);
  return judge_skill(*world.skills, id, verb == "approve").text;
}

void add_skill_tools(Tools& tools, Skills& skills) {
  tools.add("skill.list", [&](const ToolCall&) {
    return ToolResult::json([&](JsonWriter& out) { write_skills(out, skills); });
  });
  tools.add("skill.get", [&](const ToolCall& call) { return get(skills, call); });
  tools.add("skill.save", [&](const ToolCall& call) { return save(skills, call); });
  tools.add("skill.delete", [&](const ToolCall& call) { return remove(skills, call); });
}

}  // namespace nimbus
