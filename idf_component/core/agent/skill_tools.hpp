// The `skill.*` tools, and the owner's /skill command.
#pragma once

#include <optional>

#include "agent/world.hpp"

namespace nimbus {

void add_skill_tools(Tools& tools, Skills& skills);

// Writes the member `skills`.
void write_skills(JsonWriter& out, const Skills& skills);

// The owner's decision, which no tool can make.
ToolResult judge_skill(Skills& skills, std::string_view id, bool approves);

// The answer, when `text` is a /skill command. Those never reach the model.
std::optional<Buffer> run_skill_command(World& world, std::string_view text,
                                        std::string_view space);

}  // namespace nimbus
