#include "agent/session_tools.hpp"

#include <algorithm>

#include "provider/adapters.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kTaskMax = 4095;
constexpr size_t kNameMax = 23;
constexpr size_t kModelMax = 64;
constexpr size_t kAttachmentsMax = 4;
constexpr size_t kTitleMax = 80;
// Guests together must leave the owner some slots.
constexpr size_t kGuestJobsMax = 2;

ToolResult check_materials(const World& world, const Job& job) {
  if (job.project.empty() && job.attach.empty()) return ToolResult::success("");
  if (!world.files) return ToolResult::failure("failed", "files need an SD card");
  if (job.attach.size() > kAttachmentsMax) return ToolResult::invalid("attach takes 4 files");
  for (const std::string& attachment : job.attach) {
    const auto name = FileName::of(attachment);
    if (!name || !world.files->find(*name)) {
      return ToolResult::failure("not_found", "no such file: " + attachment);
    }
  }
  return ToolResult::success("");
}

ToolResult check_rights(World& world, const Job& job) {
  if (job.space == kOwnerSpace) return check_materials(world, job);
  if (!job.project.empty() || !job.attach.empty() || !job.skill.empty()) {
    return ToolResult::failure("forbidden", "files and skills are the owner's");
  }
  size_t guests = 0;
  world.jobs.for_each([&](const Job& other) {
    guests += other.space != kOwnerSpace && (other.is_active() || !other.awaits.empty());
  });
  if (guests < kGuestJobsMax) return ToolResult::success("");
  return ToolResult::failure("failed", "the 2 slots for guests are in use");
}

Job job_for(const ToolCall& call) {
  const auto field = [&](const char* name, size_t bytes) {
    return cap_utf8(trim(call.arguments[name].text()), bytes);
  };
  Job job;
  job.chat = call.origin.chat;
  job.space = call.origin.space;
  job.task = field("task", kTaskMax);
  job.name = plain_name_for(field("name", kNameMax));
  job.project = plain_name_for(field("project", FileName::kProjectMax));
  job.skill = field("skill", Skill::kIdMax);
  job.host = lowercase(field("provider", kNameMax));
  job.model = field("model", kModelMax);
  for (const Json name : call.arguments["attach"].items()) {
    if (job.attach.size() <= kAttachmentsMax) job.attach.emplace_back(cap_utf8(name.text(), 80));
  }
  return job;
}

// A message is answered again after a reset, and its sub-agents must not be paid for twice.
bool repeats(const Job& asked, const Job& other) {
  return (other.is_active() || !other.awaits.empty()) && other.chat == asked.chat &&
         other.task == asked.task && other.name == (asked.name.empty() ? other.tag : asked.name) &&
         (asked.host.empty() || asked.host == other.host) && other.attach == asked.attach &&
         (asked.model.empty() || asked.model == other.model);
}

ToolResult spawn(World& world, const ToolCall& call) {
  Job job = job_for(call);
  if (job.task.empty()) return ToolResult::invalid("task is required");
  if (!world.breakers.allows("sub-agents")) {
    return ToolResult::failure("forbidden",
                               std::string("sub-agents are ") + Breakers::kSwitchedOff);
  }
  if (!job.host.empty() && world.provider.hosts(job.host, "") != std::vector{job.host}) {
    return ToolResult::invalid("that provider is not set up");
  }
  for (const Job& other : world.jobs.all()) {
    if (repeats(job, other)) return ToolResult::success("Already running as " + other.tag);
  }
  if (ToolResult rights = check_rights(world, job); !rights.ok()) return rights;
  const auto skill = world.skills ? world.skills->find(job.skill) : std::nullopt;
  const bool lacks_skill = !job.skill.empty() && !(skill && skill->is_approved);
  if (lacks_skill) job.skill.clear();
  if (const auto problem = world.jobs.add(std::move(job)); !problem.empty()) {
    return ToolResult::failure("failed", problem);
  }
  return ToolResult::success("Started " + world.jobs.all().back().tag +
                             (lacks_skill ? ", without the skill: it is not approved" : ""));
}

ToolResult terminate(World& world, const ToolCall& call) {
  for (Job& job : world.jobs.all()) {
    const bool is_theirs = call.is_owners() || job.space == call.origin.space;
    if (!is_theirs || !job.is_active() || job.tag != call.arguments["id"].text()) continue;
    const bool stored = world.jobs.change(job, [&] { job.state = "cancelled"; });
    if (!job.remote.empty()) Adapter::of(job.host).cancel(world.provider, job.remote);
    return stored ? ToolResult::success("Stopped " + job.tag) : ToolResult::not_stored();
  }
  return ToolResult::failure("not_found", "no such sub-agent is running");
}

}  // namespace

void add_session_tools(World& world) {
  world.tools.add("session.spawn", [&](const ToolCall& call) { return spawn(world, call); });
  world.tools.add("session.terminate",
                  [&](const ToolCall& call) { return terminate(world, call); });
  world.tools.add("session.list", [&](const ToolCall& call) {
    return ToolResult::json([&](JsonWriter& out) {
      world.jobs.write_member(out, call.is_owners() ? kEverySpace : call.origin.space);
    });
  });
}

std::vector<Buffer> session_digest(const Jobs& jobs, std::string_view space) {
  std::vector<Buffer> lines;
  jobs.for_each([&](const Job& job) {
    if (job.space != space) return;
    Buffer& line = lines.emplace_back();
    line << "- " << job.tag << " (" << job.name << ") " << job.state;
    if (!job.remote.empty() || job.state == "done") line << " on " << job.host << "/" << job.model;
    if (job.tokens) line << ", " << job.tokens << " tokens";
    if (!job.awaits.empty()) line << ", result pending";
    append_one_line(line << ": ", cap_utf8(job.task, kTitleMax));
    // It cannot be spoken to, so its brief is its only turn.
    line << (job.state == "queued" ? " (0 turns)" : " (1 turn)");
  });
  return lines;
}

}  // namespace nimbus
