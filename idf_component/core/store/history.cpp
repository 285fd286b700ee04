#include "store/history.hpp"

#include <algorithm>

namespace nimbus {
namespace {

constexpr int64_t kRetentionSeconds = 30 * 86400;

}  // namespace

History::History(port::Volume* card, const Options& options)
    : flash_(port::flash(), false, options) {
  if (card) card_.emplace(*card, true, options);
}

void History::scan() {
  flash_.scan();
  if (card_) card_->scan();
}

int64_t History::next_id() const {
  return std::max<int64_t>(flash_.next_id, card_ ? card_->next_id.load() : 0);
}

bool History::append(const HistoryEntry& entry) {
  const auto move_to_card = [this](Json row) { return card_->append(HistoryEntry::of(row)); };
  if (card_ && (flash_.is_empty() || flash_.drain(move_to_card)) && card_->append(entry))
    return true;
  flash_.next_id = next_id();
  return flash_.append(entry);
}

size_t History::archive_old(int64_t now) {
  if (!card_ || now < kRetentionSeconds) return 0;
  return card_->archive_before(HistoryLog::segment_of_date(now - kRetentionSeconds));
}

std::vector<JsonDocument> History::recent(std::string_view session, size_t count,
                                          int64_t after) const {
  std::vector<JsonDocument> rows;
  flash_.recent(session, count, after, rows);
  if (card_) card_->recent(session, count, after, rows);
  std::reverse(rows.begin(), rows.end());
  return rows;
}

size_t History::indexed_messages() const {
  return flash_.indexed_messages() + (card_ ? card_->indexed_messages() : 0);
}

}  // namespace nimbus
