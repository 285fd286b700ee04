// The journal of sub-agents: six slots on flash, from which a device re-attaches after a reset.
// The turn task alone changes it; other tasks read through for_each().
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "net/stream.hpp"
#include "store/journal.hpp"
#include "util/calendar.hpp"

namespace nimbus {

struct Job {
  bool is_active() const { return state == "queued" || state == "running"; }
  // Writes what the owner and the model may see.
  void write_members(JsonWriter& out) const;

  std::string tag, chat, space;
  std::string task, name, project, skill;
  std::vector<std::string> attach;
  std::string host, model;
  // The provider's name for it.
  std::string remote;
  // queued, running, done, error or cancelled.
  std::string state = "queued";
  std::string result;
  // What a finished job still waits for: "delivery", "synthesis" or "".
  std::string awaits;
  int64_t tokens = 0;
  // At the step in hand. Counted before it, so that no job can loop the device.
  int64_t attempts = 0;
  // When it last changed: by the calendar (0 when unknown), and since this boot.
  int64_t changed = 0;
  int64_t changed_ms = port::uptime_ms();

  // The fields below are kept in RAM only.
  Deadline next_poll = Deadline();
  // When its provider last said how it is doing.
  int64_t heard_ms = port::uptime_ms();
  int failed_polls = 0;
  bool is_handed_over = false;
};

class Jobs {
 public:
  static constexpr size_t kSlots = 6;

  Jobs(const Calendar& calendar, const Options& options)
      : calendar_(calendar), journal_(port::flash(), "/data/jobs.jsonl", options) {}

  void load();
  // Gives it a tag that no earlier job had. Returns what went wrong, or "".
  std::string_view add(Job job);
  // The change holds in RAM even where flash refuses it, or the job would never move on.
  bool change(Job& job, const std::function<void()>& edit);
  void remove(const Job& job);

  std::vector<Job>& all() { return jobs_; }
  void for_each(const std::function<void(const Job&)>& visit) const;
  size_t active_count() const;
  int64_t seconds_unchanged(const Job& job) const;
  // Writes the member `jobs`, with those of one space or, for "", of all.
  void write_member(JsonWriter& out, std::string_view space) const;

 private:
  bool save();

  const Calendar& calendar_;
  Journal journal_;
  mutable port::Mutex lock_;
  std::vector<Job> jobs_;
  int64_t next_number_ = 0;
  bool is_whole_ = true;
};

}  // namespace nimbus
