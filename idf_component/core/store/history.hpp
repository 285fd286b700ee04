// Everything that was said, in journals: one for each day on a card, or one for each hundred rows
// on flash, where the newest 500 rows are kept. An index in PSRAM locates the newest rows.
// The turn task alone appends; any task may read.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/journal.hpp"

namespace nimbus {

class History {
 public:
  struct Entry {
    std::string_view session;
    std::string_view role;
    std::string_view text;
    // Names the Telegram update, so that a second attempt at it is not stored twice.
    std::string_view ref;
    // Seconds since 1970, or 0 when the date is unknown.
    int64_t time;
  };

  History(port::Volume* card, const Options& options);

  // Indexes the newest rows within a fixed budget, so that no history can outlast the watchdog.
  void scan();
  bool append(const Entry& entry);
  // The session's last `count` rows, oldest first.
  std::vector<JsonDocument> recent(std::string_view session, size_t count) const;

  size_t indexed_rows() const;
  // Whether rows exist below the index.
  bool is_truncated() const;

 private:
  struct Row {
    uint32_t segment;
    uint32_t offset;
    uint32_t length;
    uint32_t session_hash;
  };

  // A segment is a date as YYYYMMDD on a card, and a running number on flash.
  Journal journal_of(uint32_t segment) const;
  std::vector<uint32_t> list_segments() const;
  uint32_t segment_for(int64_t time) const;
  bool start_segment(uint32_t segment);
  void drop_old_segments();

  const bool on_card_;
  port::Volume& volume_;
  const Options& options_;
  const std::string folder_;
  const size_t index_limit_;
  mutable port::Mutex lock_;
  std::deque<Row> index_;
  bool truncated_ = false;
  int64_t next_id_ = 1;
  uint32_t newest_segment_ = 0;
  std::optional<Journal> open_journal_;
};

}  // namespace nimbus
