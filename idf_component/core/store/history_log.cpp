#include "store/history_log.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "limits.hpp"
#include "store/blobs.hpp"
#include "store/one_writer.hpp"
#include "util/calendar.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kCardIndexRows = 4000;
constexpr size_t kFlashRows = limits::flash_history_rows;
constexpr int64_t kFlashSegmentRows = limits::flash_segment_rows;
// Limits the audit rows, which do not count towards the 500 messages.
constexpr size_t kFlashSegments = 20;
constexpr size_t kRecentWindow = 4096;
constexpr size_t kTextMax = 16 * 1024;
constexpr size_t kScanBytes = 256 * 1024;
// Opening a file costs time however small it is.
constexpr size_t kScanFiles = 64;
constexpr size_t kWindow = 16 * 1024;
// Holds the longest row, with every character escaped.
constexpr size_t kWideWindow = 128 * 1024;
constexpr size_t kSessionsMax = 32;

uint32_t hash_of(std::string_view session) {
  uint32_t hash = 2166136261u;
  for (const uint8_t byte : session) hash = (hash ^ byte) * 16777619u;
  return hash;
}

std::optional<int64_t> digits_of(std::string_view text) {
  std::string digits(text);
  digits.erase(std::remove(digits.begin(), digits.end(), '-'), digits.end());
  return digits.size() == 8 ? parse_integer(digits) : std::nullopt;
}

size_t index_limit_of(bool is_card, const Options& options) {
  if (!is_card) return kFlashRows;
  return options.scans_whole_history ? SIZE_MAX : kCardIndexRows;
}

}  // namespace

HistoryEntry HistoryEntry::of(Json row) {
  return {row["sid"].text(),
          row["role"].text(),
          row["kind"].text(),
          row["text"].text(),
          row["ts"].integer().value_or(0),
          row["ref"].text(),
          row["tags"].text(),
          row["ms"].integer(),
          row["blob"].text()};
}

HistoryLog::HistoryLog(port::Volume& volume, bool is_card, const Options& options)
    : on_card_(is_card),
      volume_(volume),
      options_(options),
      folder_(is_card ? "/mem/episodic" : "/data/episodic"),
      index_limit_(index_limit_of(is_card, options)) {}

uint32_t HistoryLog::segment_of_date(int64_t time) {
  return digits_of(format_time(time).substr(0, 10)).value_or(0);
}

std::string HistoryLog::path_of(uint32_t segment, bool archived) const {
  const unsigned number = segment;
  char name[32];
  if (on_card_) {
    std::snprintf(name, sizeof name, "/%04u-%02u-%02u.jsonl", number / 10000, number / 100 % 100,
                  number % 100);
  } else {
    std::snprintf(name, sizeof name, "/%08u.jsonl", number);
  }
  return folder_ + (archived ? "/archive" : "") + name;
}

Journal HistoryLog::journal_of(uint32_t segment) const {
  return {volume_, path_of(segment, segment <= newest_archived_), options_};
}

std::vector<uint32_t> HistoryLog::segments_in(const std::string& folder) const {
  std::vector<uint32_t> segments;
  volume_.list(folder, [&](std::string_view name) {
    const auto segment = digits_of(take_until(name, '.'));
    if (segment && name == "jsonl") segments.push_back(*segment);
  });
  std::sort(segments.begin(), segments.end());
  return segments;
}

std::vector<uint32_t> HistoryLog::list_segments() const {
  std::vector<uint32_t> segments;
  if (newest_archived_) segments = segments_in(folder_ + "/archive");
  for (const uint32_t segment : segments_in(folder_)) segments.push_back(segment);
  return segments;
}

void HistoryLog::scan() {
  if (on_card_) {
    for (const uint32_t segment : segments_in(folder_ + "/archive")) newest_archived_ = segment;
  }
  const std::vector<uint32_t> segments = list_segments();
  if (!segments.empty()) newest_segment_ = segments.back();
  // Flash holds few enough rows to be read whole.
  const bool is_bounded = on_card_ && !options_.scans_whole_history;
  size_t budget = is_bounded ? kScanBytes : SIZE_MAX;
  const size_t file_limit = is_bounded ? kScanFiles : SIZE_MAX;
  size_t unread = segments.size();
  for (size_t files = 0; unread > 0 && files < file_limit && index_.size() < index_limit_;
       ++files) {
    const uint32_t segment = segments[unread - 1];
    const Journal journal = journal_of(segment);
    const size_t end = journal.size();
    const size_t window = std::min(end, budget);
    budget -= window;
    const auto index_row = [&](Json row, size_t offset, size_t length) {
      if (index_.size() == index_limit_) return false;
      next_id = std::max<int64_t>(next_id, row["id"].integer().value_or(0) + 1);
      if (row["kind"].text() != "message") return true;
      index_.push_front({segment, uint32_t(offset), uint32_t(length), hash_of(row["sid"].text())});
      return true;
    };
    if (journal.read_backwards(end - window, end, index_row) != size_t{0}) break;
    --unread;
  }
  truncated_ = on_card_ && unread > 0;
}

bool HistoryLog::start_segment(uint32_t segment) {
  Journal journal = journal_of(segment);
  if (!journal.open()) return false;
  open_journal_ = std::move(journal);
  newest_segment_ = segment;
  return true;
}

void HistoryLog::remove_segment(uint32_t segment) {
  volume_.remove(journal_of(segment).path());
  drained_to_ = 0;
  std::lock_guard guard(lock_);
  while (!index_.empty() && index_.front().segment <= segment) index_.pop_front();
}

void HistoryLog::drop_old_segments() {
  const std::vector<uint32_t> segments = list_segments();
  for (size_t at = 0; at + 1 < segments.size(); ++at) {
    const bool is_needed =
        segments[at] >= ring_floor().segment && segments.size() - at <= kFlashSegments;
    if (is_needed && !is_nearly_full(volume_)) return;
    remove_segment(segments[at]);
  }
}

Buffer HistoryLog::record_of(const HistoryEntry& entry) {
  Buffer record;
  JsonWriter out(record);
  out.object().integer("id", next_id).text("sid", entry.session).integer("ts", entry.time);
  out.text("role", entry.role)
      .text("kind", entry.kind)
      .text("text", cap_utf8(entry.text, kTextMax));
  if (!entry.ref.empty()) out.text("ref", entry.ref);
  if (!entry.tags.empty()) out.text("tags", entry.tags);
  if (entry.duration_ms) out.integer("ms", *entry.duration_ms);
  if (on_card_ && entry.text.size() > kTextMax) {
    out.text("blob", store_blob(volume_, entry.text, "txt", options_));
  } else if (!entry.blob.empty()) {
    out.text("blob", entry.blob);
  }
  out.end_object();
  return record;
}

bool HistoryLog::append(const HistoryEntry& entry) {
  assert_only_writer();
  const uint32_t natural =
      on_card_ ? segment_of_date(entry.time) : (next_id - 1) / kFlashSegmentRows + 1;
  // Files stay in the order of their rows, even when the date is unknown or goes back.
  const uint32_t segment = std::max<uint32_t>(natural, newest_segment_);
  const bool starts = !open_journal_ || segment != newest_segment_;
  if (starts && !start_segment(segment)) return false;
  const Buffer record = record_of(entry);
  const auto offset = open_journal_->append(record);
  if (offset) ++next_id;
  if (offset && entry.kind == "message") {
    std::lock_guard guard(lock_);
    index_.push_back({segment, uint32_t(*offset), uint32_t(record.size()), hash_of(entry.session)});
    if (index_.size() > index_limit_) {
      index_.pop_front();
      truncated_ = on_card_;
    }
  }
  if (!on_card_ && (starts || !offset)) drop_old_segments();
  return offset.has_value();
}

bool HistoryLog::drain(const std::function<bool(Json)>& take) {
  for (const uint32_t segment : list_segments()) {
    bool taken = true;
    const bool read = journal_of(segment).read([&](Json row, size_t offset, size_t length) {
      if (offset < drained_to_) return true;
      taken = take(row);
      if (taken) drained_to_ = offset + length;
      return taken;
    });
    if (!read || !taken) return false;
    remove_segment(segment);
  }
  open_journal_.reset();
  newest_segment_ = 0;
  return true;
}

size_t HistoryLog::archive_before(uint32_t limit) {
  size_t moved = 0;
  // Oldest first, so that one date always divides the archive from the rest.
  for (const uint32_t segment : segments_in(folder_)) {
    if (segment >= limit) break;
    if (moved == 0) make_parent_folders(volume_, path_of(segment, true), options_);
    std::lock_guard guard(moving_);
    if (!volume_.rename(path_of(segment, false), path_of(segment, true))) break;
    newest_archived_ = segment;
    open_journal_.reset();
    ++moved;
  }
  return moved;
}

JsonDocument HistoryLog::read(const Row& row) const {
  std::lock_guard guard(moving_);
  return journal_of(row.segment).read_at(row.offset, row.length);
}

void HistoryLog::recent(std::string_view session, size_t count, int64_t after,
                        std::vector<JsonDocument>& found) const {
  std::vector<Row> rows;
  {
    const uint32_t hash = hash_of(session);
    std::lock_guard guard(lock_);
    for (auto row = index_.rbegin(); row != index_.rend() && found.size() + rows.size() < count;
         ++row) {
      if (row->session_hash == hash) rows.push_back(*row);
    }
  }
  // Opening the file costs more than reading it, so rows that lie close are read together.
  for (auto row = rows.begin(); row != rows.end();) {
    const uint32_t segment = row->segment, end = row->offset + row->length;
    const auto beyond = std::find_if(row + 1, rows.end(), [&](const Row& older) {
      return older.segment != segment || end - older.offset > kRecentWindow;
    });
    const uint32_t start = beyond[-1].offset;
    Buffer window;
    {
      std::lock_guard guard(moving_);
      window = journal_of(segment).bytes_at(start, end - start);
    }
    for (; row != beyond; ++row) {
      JsonDocument record(window.empty() ? ""
                                         : window.view().substr(row->offset - start, row->length));
      if (record["id"].integer().value_or(after + 1) <= after) return;
      if (record["sid"].text() == session) found.push_back(std::move(record));
    }
  }
}

std::string HistoryLog::floor_day() const {
  std::lock_guard guard(lock_);
  if (!truncated_ || index_.empty()) return "";
  return std::to_string(100000000 + index_.front().segment).substr(1).insert(6, "-").insert(4, "-");
}

std::vector<HistoryLog::Session> HistoryLog::sessions() const {
  std::vector<std::pair<Row, size_t>> newest;
  {
    std::lock_guard guard(lock_);
    for (auto row = index_.rbegin(); row != index_.rend(); ++row) {
      const auto is_same = [&](const auto& seen) {
        return seen.first.session_hash == row->session_hash;
      };
      const auto seen = std::find_if(newest.begin(), newest.end(), is_same);
      if (seen != newest.end()) {
        ++seen->second;
      } else if (newest.size() < kSessionsMax) {
        newest.emplace_back(*row, 1);
      }
    }
  }
  std::vector<Session> found;
  for (const auto& [row, messages] : newest) found.push_back({read(row), messages});
  return found;
}

// On flash, what lies below the 500th message is only waiting for its file to be removed.
HistoryLog::Position HistoryLog::ring_floor() const {
  std::lock_guard guard(lock_);
  if (on_card_ || index_.size() < index_limit_) return {0, 0};
  return {index_.front().segment, index_.front().offset};
}

HistoryLog::Walk HistoryLog::walk_back(Position& at, uint32_t oldest, Effort& effort,
                                       const std::function<bool(Json)>& visit) const {
  std::lock_guard guard(moving_);
  const std::vector<uint32_t> segments = list_segments();
  if (segments.empty()) return is_empty() ? Walk::Exhausted : Walk::Failed;
  const Position floor = ring_floor();
  for (auto segment = segments.rbegin(); segment != segments.rend(); ++segment) {
    if (*segment > at.segment) continue;
    if (*segment < std::max(oldest, floor.segment)) break;
    if (*segment < at.segment) at = {*segment, UINT32_MAX};
    if (effort.files == kScanFiles) return Walk::Paused;
    ++effort.files;
    const Journal journal = journal_of(*segment);
    const size_t bottom = *segment == floor.segment ? floor.offset : 0;
    at.offset = std::min<size_t>(at.offset, journal.size());
    for (size_t window = kWindow; at.offset > bottom;) {
      if (effort.bytes >= kScanBytes) return Walk::Paused;
      const size_t to = at.offset, from = to - std::min(window, to);
      bool declined = false;
      const auto reached =
          journal.read_backwards(from, to, [&](Json row, size_t offset, size_t length) {
            if (offset < bottom) return false;
            declined = !visit(row);
            if (declined) at.offset = offset + length;
            return !declined;
          });
      effort.bytes += to - from;
      if (!reached || declined) return reached ? Walk::Paused : Walk::Failed;
      // No line fitted: look wider once, then pass over what can only be damage.
      const bool is_stuck = *reached == to;
      at.offset = is_stuck && window == kWideWindow ? from : *reached;
      window = is_stuck ? kWideWindow : kWindow;
    }
  }
  return Walk::Exhausted;
}

size_t HistoryLog::indexed_messages() const {
  std::lock_guard guard(lock_);
  return index_.size();
}

}  // namespace nimbus
