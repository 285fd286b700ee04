#include "store/skills.hpp"

#include <mutex>

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kSkillsMax = 32;
constexpr size_t kPendingMax = 4;
// Holds the longest text with every byte escaped.
constexpr size_t kFileMax = 64 * 1024;

}  // namespace

void Skill::write_members(JsonWriter& out) const {
  out.text("id", id).text("created_by", is_agents ? "agent" : "owner");
  out.boolean("approved", is_approved);
}

bool Skills::has(std::string_view id) const {
  return is_plain_name(id, Skill::kIdMax) && !shelf_.surely_lacks(id);
}

std::optional<Skill> Skills::find(std::string_view id) const {
  std::lock_guard guard(lock_);
  const auto file = is_plain_name(id, Skill::kIdMax) ? shelf_.find(id) : std::nullopt;
  if (!file) return std::nullopt;
  const Buffer content = read_part(*file, 0, kFileMax);
  const JsonDocument stored(content.ok() ? content.view() : "");
  if (stored["version"].integer() != 1) return std::nullopt;
  return Skill{std::string(id), std::string(stored["md"].text()),
               stored["created_by"].text() != "owner", stored["approved"].boolean() == true};
}

bool Skills::for_each(const std::function<void(const Skill&)>& visit) const {
  const Shelf::Names names = shelf_.names();
  bool is_whole = names.bytes.ok();
  for (const std::string_view id : names.sorted) {
    const std::optional<Skill> skill = find(id);
    skill ? visit(*skill) : void(is_whole = false);
  }
  return is_whole;
}

std::string_view Skills::check(std::string_view id, std::string_view text) {
  if (!is_plain_name(id, Skill::kIdMax)) return "an id has up to 23 of a-z, 0-9, - and _";
  return trim(text).empty() || text.size() > Skill::kTextMax ? "md has 1 to 8192 bytes" : "";
}

std::string_view Skills::save(const Skill& skill) {
  const Shelf::Names names = shelf_.names();
  if (!names.bytes.ok()) return "out of memory";
  size_t others = 0, pending = 0;
  for (const std::string_view id : names.sorted) {
    if (id == skill.id) continue;
    ++others;
    // One that cannot be read now must not make room in the queue.
    const std::optional<Skill> other = find(id);
    pending += !other || !other->is_approved;
  }
  if (others >= kSkillsMax) return "the store holds its 32 skills; delete one";
  if (!skill.is_approved && pending >= kPendingMax) return "4 skills already await approval";
  Buffer content;
  JsonWriter out(content);
  skill.write_members(out.object().integer("version", 1));
  out.text("md", skill.text).end_object();
  std::lock_guard guard(lock_);
  const bool stored = content.ok() && shelf_.put(skill.id, content.view(), options_);
  return stored ? "" : "it could not be stored";
}

bool Skills::remove(std::string_view id) {
  std::lock_guard guard(lock_);
  return has(id) && shelf_.remove(id);
}

}  // namespace nimbus
