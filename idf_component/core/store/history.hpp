// Everything that was said and done. It goes to the card; while that is missing or full it goes to
// flash, and moves over when the card takes writes again.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "store/history_log.hpp"

namespace nimbus {

class History {
 public:
  History(port::Volume* card, const Options& options);

  void scan();
  bool append(const HistoryEntry& entry);
  // Returns how many day files it archived.
  size_t archive_old(int64_t now);

  // The session's last `count` messages after the row `after`, oldest first.
  std::vector<JsonDocument> recent(std::string_view session, size_t count, int64_t after = 0) const;
  size_t indexed_messages() const;
  bool is_truncated() const { return card_ && card_->is_truncated(); }
  bool is_spilling() const { return card_ && !flash_.is_empty(); }
  int64_t next_id() const;

  // Flash holds the newer rows. The card's log is nullptr without a card.
  const HistoryLog& on_flash() const { return flash_; }
  const HistoryLog* on_card() const { return card_ ? &*card_ : nullptr; }

 private:
  HistoryLog flash_;
  std::optional<HistoryLog> card_;
};

}  // namespace nimbus
