#include "store/history.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "util/calendar.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kCardIndexRows = 4000;
constexpr size_t kFlashRows = 500;
constexpr int64_t kFlashSegmentRows = 100;
constexpr uint64_t kFlashReserve = 96 * 1024;
constexpr size_t kTextMax = 16 * 1024;
constexpr size_t kScanBytes = 256 * 1024;
// Opening a file costs time however small it is.
constexpr size_t kScanFiles = 64;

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

}  // namespace

History::History(port::Volume* card, const Options& options)
    : on_card_(card != nullptr),
      volume_(card ? *card : port::flash()),
      options_(options),
      folder_(card ? "/mem/episodic" : "/data/episodic"),
      index_limit_(card ? kCardIndexRows : kFlashRows) {}

Journal History::journal_of(uint32_t segment) const {
  const unsigned number = segment;
  char name[32];
  if (on_card_) {
    std::snprintf(name, sizeof name, "/%04u-%02u-%02u.jsonl", number / 10000, number / 100 % 100,
                  number % 100);
  } else {
    std::snprintf(name, sizeof name, "/%08u.jsonl", number);
  }
  return {volume_, folder_ + name, options_};
}

std::vector<uint32_t> History::list_segments() const {
  std::vector<uint32_t> segments;
  volume_.list(folder_, [&](std::string_view name) {
    const auto segment = digits_of(take_until(name, '.'));
    if (segment && name == "jsonl") segments.push_back(*segment);
  });
  std::sort(segments.begin(), segments.end());
  return segments;
}

void History::scan() {
  const std::vector<uint32_t> segments = list_segments();
  if (!segments.empty()) newest_segment_ = segments.back();
  // Flash holds few enough rows to be read whole.
  size_t budget = on_card_ ? kScanBytes : SIZE_MAX;
  size_t unread = segments.size();
  for (size_t files = 0; unread > 0 && files < kScanFiles && index_.size() < index_limit_;
       ++files) {
    const uint32_t segment = segments[unread - 1];
    const Journal journal = journal_of(segment);
    const size_t end = journal.size();
    const size_t window = std::min(end, budget);
    budget -= window;
    const auto index_row = [&](Json row, size_t offset, size_t length) {
      if (index_.size() == index_limit_) return false;
      next_id_ = std::max(next_id_, row["id"].integer().value_or(0) + 1);
      index_.push_front({segment, uint32_t(offset), uint32_t(length), hash_of(row["sid"].text())});
      return true;
    };
    if (journal.read_backwards(end - window, end, index_row) != size_t{0}) break;
    --unread;
  }
  truncated_ = on_card_ && unread > 0;
}

uint32_t History::segment_for(int64_t time) const {
  const int64_t natural = on_card_ ? digits_of(format_time(time).substr(0, 10)).value_or(0)
                                   : (next_id_ - 1) / kFlashSegmentRows + 1;
  // Files stay in the order of their rows, even when the date is unknown or goes back.
  return std::max<uint32_t>(natural, newest_segment_);
}

bool History::start_segment(uint32_t segment) {
  Journal journal = journal_of(segment);
  if (!journal.open()) return false;
  open_journal_ = std::move(journal);
  newest_segment_ = segment;
  return true;
}

void History::drop_old_segments() {
  for (const uint32_t segment : list_segments()) {
    const bool indexed = !index_.empty() && index_.front().segment <= segment;
    if (segment == newest_segment_ || (indexed && volume_.free_bytes() >= kFlashReserve)) return;
    volume_.remove(journal_of(segment).path());
    std::lock_guard guard(lock_);
    while (!index_.empty() && index_.front().segment <= segment) index_.pop_front();
  }
}

bool History::append(const Entry& entry) {
  const uint32_t segment = segment_for(entry.time);
  const bool starts = !open_journal_ || segment != newest_segment_;
  if (starts && !start_segment(segment)) return false;
  Buffer record;
  JsonWriter out(record);
  out.object()
      .integer("id", next_id_)
      .text("sid", entry.session)
      .integer("ts", entry.time)
      .text("role", entry.role)
      .text("kind", "message")
      .text("text", cap_utf8(entry.text, kTextMax));
  if (!entry.ref.empty()) out.text("ref", entry.ref);
  out.end_object();
  const auto offset = open_journal_->append(record);
  if (offset) {
    ++next_id_;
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

std::vector<JsonDocument> History::recent(std::string_view session, size_t count) const {
  std::vector<Row> rows;
  {
    const uint32_t hash = hash_of(session);
    std::lock_guard guard(lock_);
    for (auto row = index_.rbegin(); row != index_.rend() && rows.size() < count; ++row) {
      if (row->session_hash == hash) rows.push_back(*row);
    }
  }
  std::vector<JsonDocument> found;
  for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
    JsonDocument record = journal_of(row->segment).read_at(row->offset, row->length);
    if (record["sid"].text() == session) found.push_back(std::move(record));
  }
  return found;
}

size_t History::indexed_rows() const {
  std::lock_guard guard(lock_);
  return index_.size();
}

bool History::is_truncated() const {
  std::lock_guard guard(lock_);
  return truncated_;
}

}  // namespace nimbus
