#include "store/jobs.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "store/one_writer.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kTitleMax = 80;
constexpr std::pair<const char*, std::string Job::*> kTexts[] = {
    {"tag", &Job::tag},       {"chat", &Job::chat},   {"space", &Job::space},
    {"task", &Job::task},     {"name", &Job::name},   {"project", &Job::project},
    {"skill", &Job::skill},   {"host", &Job::host},   {"model", &Job::model},
    {"remote", &Job::remote}, {"state", &Job::state}, {"result", &Job::result},
    {"awaits", &Job::awaits}};
constexpr std::pair<const char*, int64_t Job::*> kNumbers[] = {
    {"tokens", &Job::tokens}, {"attempts", &Job::attempts}, {"changed", &Job::changed}};

Job job_of(Json record) {
  Job job;
  for (const auto& [name, field] : kTexts) job.*field = record[name].text();
  for (const auto& [name, field] : kNumbers) job.*field = record[name].integer().value_or(0);
  for (const Json name : record["attach"].items()) job.attach.emplace_back(name.text());
  return job;
}

void write_record(JsonWriter& out, const Job& job) {
  out.object();
  for (const auto& [name, field] : kTexts) out.text(name, job.*field);
  for (const auto& [name, field] : kNumbers) out.integer(name, job.*field);
  out.texts("attach", job.attach).end_object();
}

}  // namespace

void Job::write_members(JsonWriter& out) const {
  out.text("tag", tag).text("name", name).text("title", cap_utf8(task, kTitleMax));
  out.text("backend", host).text("model", model).text("project", project).text("state", state);
  out.integer("tokens", tokens).boolean("pending", !awaits.empty());
}

void Jobs::load() {
  if (journal_.size() == 0) return;
  is_whole_ = journal_.open();
  const auto take = [this](Json record, size_t, size_t) {
    next_number_ = std::max(next_number_, record["next"].integer().value_or(0));
    if (record["tag"].is_string() && jobs_.size() < kSlots) jobs_.push_back(job_of(record));
    return true;
  };
  if (is_whole_ && !journal_.read(take)) {
    // Going on would abandon jobs that are still running.
    log_error("jobs", "out of memory for the journal");
    std::abort();
  }
  if (const size_t count = active_count()) log_info("jobs", "re-attached %u", unsigned(count));
}

bool Jobs::save() {
  assert_only_writer();
  return is_whole_ && journal_.rewrite([this](size_t index, JsonWriter& out) {
    if (index < jobs_.size()) write_record(out, jobs_[index]);
    if (index == jobs_.size()) out.object().integer("next", next_number_).end_object();
    return index <= jobs_.size();
  });
}

std::string_view Jobs::add(Job job) {
  const auto is_over = [](const Job& each) { return !each.is_active() && each.awaits.empty(); };
  const auto oldest = std::find_if(jobs_.begin(), jobs_.end(), is_over);
  if (jobs_.size() == kSlots && oldest == jobs_.end()) return "all 6 slots are in use";
  char tag[24];
  std::snprintf(tag, sizeof tag, "job%04u", unsigned(next_number_++));
  job.tag = tag;
  if (job.name.empty()) job.name = tag;
  job.changed = calendar_.now().value_or(0);
  {
    std::lock_guard guard(lock_);
    if (jobs_.size() == kSlots) jobs_.erase(oldest);
    jobs_.push_back(std::move(job));
  }
  if (save()) return "";
  std::lock_guard guard(lock_);
  jobs_.pop_back();
  return "it could not be stored";
}

bool Jobs::change(Job& job, const std::function<void()>& edit) {
  {
    std::lock_guard guard(lock_);
    edit();
    job.changed = calendar_.now().value_or(0);
    job.changed_ms = port::uptime_ms();
  }
  return save();
}

void Jobs::remove(const Job& job) {
  {
    std::lock_guard guard(lock_);
    jobs_.erase(jobs_.begin() + (&job - jobs_.data()));
  }
  save();
}

void Jobs::for_each(const std::function<void(const Job&)>& visit) const {
  std::lock_guard guard(lock_);
  for (const Job& job : jobs_) visit(job);
}

size_t Jobs::active_count() const {
  size_t count = 0;
  for_each([&](const Job& job) { count += job.is_active(); });
  return count;
}

int64_t Jobs::seconds_unchanged(const Job& job) const {
  const int64_t by_calendar = job.changed ? calendar_.now().value_or(0) - job.changed : 0;
  return std::max(by_calendar, (port::uptime_ms() - job.changed_ms) / 1000);
}

void Jobs::write_member(JsonWriter& out, std::string_view space) const {
  out.key("jobs").array();
  for_each([&](const Job& job) {
    if (!space.empty() && job.space != space) return;
    job.write_members(out.object());
    out.end_object();
  });
  out.end_array();
}

}  // namespace nimbus
