#include "agent/sub_agents.hpp"

#include <algorithm>

#include "limits.hpp"
#include "provider/errors.hpp"
#include "store/history_search.hpp"
#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kTag = "jobs";
constexpr int64_t kPollMs = 15000;
constexpr int kPollDoublings = 3;
constexpr int64_t kRunSeconds = limits::sub_agent_seconds;
constexpr int64_t kKeptSeconds = 30 * 60;
constexpr int64_t kIdleMs = 3600000;
constexpr int64_t kAttemptsMax = 2;
// With its heading it fits one Telegram message.
constexpr size_t kResultMax = 3500;
constexpr size_t kAttachmentMax = 16 * 1024;

Buffer report_of(const Job& job) {
  Buffer report;
  report << notice(job.state == "done" ? "job_done" : "job_failed") << " " << job.name << "\n\n"
         << job.result;
  return report;
}

// No line of a result can then pass for a marker of the input.
void append_quoted(Buffer& out, std::string_view text) {
  while (!text.empty()) append_one_line(out << "\n> ", take_until(text, '\n'));
}

}  // namespace

bool SubAgents::is_due(const Job& job) const {
  if (job.awaits == "delivery") return true;
  if (!job.is_active() && job.awaits.empty()) {
    return world_.jobs.seconds_unchanged(job) >= kKeptSeconds;
  }
  if (!world_.has_heap_for_work()) return false;
  if (job.is_active()) return job.next_poll.passed();
  const auto holds_up = [&](const Job& other) {
    return other.chat == job.chat && (other.is_active() || other.awaits == "delivery");
  };
  return std::none_of(world_.jobs.all().begin(), world_.jobs.all().end(), holds_up);
}

int64_t SubAgents::idle_ms() const {
  int64_t idle = kIdleMs;
  for (const Job& job : world_.jobs.all()) {
    if (is_due(job)) return 0;
    if (job.is_active() && !job.next_poll.passed()) idle = std::min(idle, job.next_poll.left_ms());
  }
  return idle;
}

void SubAgents::step() {
  for (Job& job : world_.jobs.all()) {
    if (!is_due(job)) continue;
    if (job.state == "queued") return start(job);
    if (job.state == "running") return poll(job);
    if (job.awaits == "delivery") return deliver(job);
    return job.awaits.empty() ? world_.jobs.remove(job) : synthesise(job);
  }
}

void SubAgents::supervise(int64_t hung_s) {
  for (Job& job : world_.jobs.all()) {
    // Only after a poll that failed: the turn task may have been too busy to ask.
    if (job.state != "running" || job.failed_polls == 0) continue;
    if (port::uptime_ms() - job.heard_ms < hung_s * 1000) continue;
    world_.signals.emit("worker_hung", job.tag);
    Adapter::of(job.host).cancel(world_.provider, job.remote);
    finish(job, ProviderAnswer::failure("stopped: there was no news of it"));
  }
}

Buffer SubAgents::brief_of(const Job& job) const {
  Buffer brief;
  brief << "[TASK]\n" << job.task;
  // It may have been saved again since the spawn, and so lost its approval.
  const auto skill = world_.skills ? world_.skills->find(job.skill) : std::nullopt;
  if (skill && skill->is_approved) brief << "\n\n[SKILL " << skill->id << "]\n" << skill->text;
  for (const std::string& attachment : job.attach) {
    const auto name = FileName::of(attachment);
    const auto file = name && world_.files ? world_.files->find(*name) : std::nullopt;
    if (!file) brief.fail();
    if (!file) continue;
    brief << "\n\n[DOCUMENT " << name->text() << "]\n" << read_text(*file, 0, kAttachmentMax);
    if (file->size > kAttachmentMax) brief << "\n(cut)";
  }
  return brief;
}

void SubAgents::record(const Job& job, std::string_view role, std::string_view text) {
  world_.history.append({job.tag, role, "message", text, world_.calendar.now().value_or(0)});
}

void SubAgents::start(Job& job) {
  if (job.attempts >= kAttemptsMax) {
    return finish(job, ProviderAnswer::failure("the device restarted twice while starting it"));
  }
  world_.jobs.change(job, [&] { ++job.attempts; });
  const Buffer brief = brief_of(job);
  if (!brief.ok()) return finish(job, ProviderAnswer::failure("its files could not be read"));
  if (job.attempts == 1) record(job, "user", brief.view());
  const Settings& settings = world_.settings;
  const std::string priority = job.host.empty() ? settings.get("subPrio") : job.host;
  const auto hosts =
      priority.empty() ? world_.provider.turn_hosts() : world_.provider.hosts(priority, "");
  Progress progress{Progress::State::Unknown, ProviderAnswer::failure("no API key")};
  for (const std::string& host : hosts) {
    const bool keeps_model = !job.model.empty() && host == hosts.front();
    const std::string model = keeps_model ? job.model : settings.of_host(host, "Model");
    progress = Adapter::of(host).start(world_.provider, world_.settings, model, brief);
    if (progress.state == Progress::State::Unknown) continue;
    const bool runs = progress.state == Progress::State::Running;
    world_.jobs.change(job, [&] {
      job.host = host;
      job.model = model;
      job.remote = progress.remote;
      if (runs) job.state = "running";
    });
    break;
  }
  if (progress.state != Progress::State::Running) return finish(job, progress.answer);
  job.next_poll = Deadline(kPollMs);
  job.heard_ms = port::uptime_ms();
  world_.signals.emit("worker_started", job.name);
  log_info(kTag, "%s running on %s", job.tag.c_str(), job.host.c_str());
}

void SubAgents::poll(Job& job) {
  const Adapter& adapter = Adapter::of(job.host);
  const Progress progress = adapter.poll(world_.provider, job.remote);
  if (progress.state == Progress::State::Finished) return finish(job, progress.answer);
  if (world_.jobs.seconds_unchanged(job) >= kRunSeconds) {
    adapter.cancel(world_.provider, job.remote);
    return finish(job, ProviderAnswer::failure("timed out after 30 minutes"));
  }
  const bool has_failed = progress.state == Progress::State::Unknown;
  if (has_failed) log_warning(kTag, "%s: %s", job.tag.c_str(), progress.answer.problem.c_str());
  if (!has_failed) job.heard_ms = port::uptime_ms();
  job.failed_polls = has_failed ? std::min(job.failed_polls + 1, kPollDoublings) : 0;
  job.next_poll = Deadline(kPollMs << job.failed_polls);
}

void SubAgents::finish(Job& job, const ProviderAnswer& answer) {
  const std::string_view whole = answer.ok() ? answer.content.view() : answer.problem;
  std::string result(cap_utf8(whole, kResultMax));
  if (result.size() < whole.size()) result += "\n(cut)";
  const auto name = FileName::of(job.project, job.name + "-" + job.tag + ".md");
  if (answer.ok() && name && world_.files) {
    const std::string_view problem = world_.files->save(*name, whole);
    result +=
        problem.empty() ? "\n\nSaved as " + name->text() : "\n\nNot saved: " + std::string(problem);
  }
  record(job, "assistant", whole);
  world_.jobs.change(job, [&] {
    job.state = answer.ok() ? "done" : "error";
    job.result = std::move(result);
    job.tokens = answer.tokens();
    job.awaits = "delivery";
    job.attempts = 0;
  });
  world_.signals.emit(answer.ok() ? "worker_completed" : "worker_failed", job.name);
  world_.breakers.note("sub-agents", std::string(gist_of(answer.problem)));
  log_info(kTag, "%s %s", job.tag.c_str(), job.state.c_str());
}

// In two steps, so that it counts as delivered only once it is out.
void SubAgents::deliver(Job& job) {
  if (job.is_handed_over) return void(world_.jobs.change(job, [&] { job.awaits = "synthesis"; }));
  const Buffer report = report_of(job);
  if (!report.ok()) return port::sleep_ms(kPollMs);
  job.is_handed_over = true;
  print_reply(job.chat, report.view());
  send_(job.chat, report.view());
}

void SubAgents::synthesise(Job& first) {
  const std::string chat = first.chat, space = first.space;
  const auto for_each_fresh = [&](const std::function<void(Job&)>& edit) {
    for (Job& job : world_.jobs.all()) {
      if (job.chat == chat && job.awaits == "synthesis") edit(job);
    }
  };
  Buffer results;
  for_each_fresh([&](Job& job) {
    results << (results.empty() ? "" : "\n") << job.tag << " (" << job.name << ") " << job.state;
    append_quoted(results << ":", job.result);
  });
  const bool may_try = first.attempts < kAttemptsMax && results.ok();
  world_.jobs.change(first, [&] { for_each_fresh([](Job& job) { ++job.attempts; }); });
  if (may_try) {
    const auto send = [&](std::string_view reply) { send_(chat, reply); };
    agent_.run(
        {channel_of(chat), chat, space, results.view(), "synthesis", send, Message::Kind::Results});
  }
  for_each_fresh([&](Job& job) {
    world_.jobs.change(job, [&] {
      job.awaits.clear();
      job.result.clear();
    });
  });
}

}  // namespace nimbus
