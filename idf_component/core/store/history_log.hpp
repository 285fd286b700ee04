// History on one volume: a journal for each day on a card, or one for each hundred rows on flash,
// where the newest 500 messages are kept. An index in PSRAM locates the newest messages.
// The turn task alone changes it; any task may read.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/journal.hpp"

namespace nimbus {

struct HistoryEntry {
  static HistoryEntry of(Json row);

  std::string_view session;
  std::string_view role;
  // "message", or "log" for the audit of a tool call.
  std::string_view kind;
  std::string_view text;
  // Seconds since 1970, or 0 when the date is unknown.
  int64_t time;
  // Names the Telegram update, so that a second attempt at it is not stored twice.
  std::string_view ref = "";
  std::string_view tags = "";
  std::optional<int64_t> duration_ms = std::nullopt;
  // The recording that the text was heard in.
  std::string_view blob = "";
};

class HistoryLog {
 public:
  // A segment is a date as YYYYMMDD on a card, and a running number on flash.
  struct Position {
    uint32_t segment = UINT32_MAX;
    uint32_t offset = UINT32_MAX;
  };
  struct Effort {
    size_t files = 0;
    size_t bytes = 0;
  };
  enum class Walk { Exhausted, Paused, Failed };
  struct Session {
    JsonDocument newest_row;
    size_t messages;
  };

  HistoryLog(port::Volume& volume, bool is_card, const Options& options);
  static uint32_t segment_of_date(int64_t time);

  // Indexes the newest rows within a fixed budget, so that no history can outlast the watchdog.
  void scan();
  bool append(const HistoryEntry& entry);
  // Hands every row to `take`, oldest first, and removes each file that it has taken whole.
  bool drain(const std::function<bool(Json)>& take);
  // Moves the files of earlier days to the archive folder, where searches still reach them.
  size_t archive_before(uint32_t segment);

  // Adds the session's messages to `rows`, newest first, until there are `count` or it reaches the
  // row `after`.
  void recent(std::string_view session, size_t count, int64_t after,
              std::vector<JsonDocument>& rows) const;
  std::vector<Session> sessions() const;
  // Visits rows from before `at` down to the segment `oldest`, within a budget of effort. It leaves
  // `at` where to go on, which is above a row that `visit` declines.
  Walk walk_back(Position& at, uint32_t oldest, Effort& effort,
                 const std::function<bool(Json)>& visit) const;

  size_t indexed_messages() const;
  // Whether rows exist below the index.
  bool is_truncated() const { return truncated_; }
  // The day, as YYYY-MM-DD, of the oldest row in an index that is truncated; otherwise "".
  std::string floor_day() const;
  // False only when that is known: a volume that fails to answer may have room.
  bool has_room() const {
    return (options_.make_parent_dirs && !is_nearly_full(volume_)) ||
           !volume_.list("/", [](const char*) {});
  }
  bool is_empty() const { return newest_segment_ == 0; }

  std::atomic<int64_t> next_id{1};

 private:
  struct Row {
    uint32_t segment;
    uint32_t offset;
    uint32_t length;
    uint32_t session_hash;
  };

  Journal journal_of(uint32_t segment) const;
  std::string path_of(uint32_t segment, bool archived) const;
  std::vector<uint32_t> segments_in(const std::string& folder) const;
  std::vector<uint32_t> list_segments() const;
  JsonDocument read(const Row& row) const;
  Buffer record_of(const HistoryEntry& entry);
  bool start_segment(uint32_t segment);
  void remove_segment(uint32_t segment);
  void drop_old_segments();
  Position ring_floor() const;

  const bool on_card_;
  port::Volume& volume_;
  const Options& options_;
  const std::string folder_;
  const size_t index_limit_;
  mutable port::Mutex lock_;
  // Held while a day's file moves to the archive, and by whoever looks for such a file.
  mutable port::Mutex moving_;
  std::deque<Row> index_;
  std::atomic<bool> truncated_{false};
  std::atomic<uint32_t> newest_segment_{0};
  std::atomic<uint32_t> newest_archived_{0};
  std::optional<Journal> open_journal_;
  // How far into its oldest file an interrupted drain had come.
  size_t drained_to_ = 0;
};

}  // namespace nimbus
