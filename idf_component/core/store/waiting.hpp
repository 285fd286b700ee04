// Web messages that the device has accepted and not yet answered. Each has a journal of its own,
// so the server's task can add one while the turn task works on another.
#pragma once

#include <optional>
#include <vector>

#include "store/journal.hpp"

namespace nimbus {

struct WaitingMessage {
  // Notes that its turn starts, and which row the history will give it.
  void begin(int64_t history_id);
  void discard();

  // A text, or 16-bit samples.
  Buffer body;
  bool is_voice = false;
  std::optional<Journal> file{};
};

class WaitingMessages {
 public:
  WaitingMessages(port::Volume* card, const Options& options) : card_(card), options_(options) {}

  // Those that a reset kept from reaching the history, oldest first. Removes the others.
  std::vector<WaitingMessage> load(int64_t next_history_id);
  // Stores it on flash, or failing that on the card.
  bool keep(WaitingMessage& message);

 private:
  Journal journal_of(port::Volume& volume, int64_t number) const;

  port::Volume* card_;
  const Options& options_;
  int64_t next_number_ = 1;
};

}  // namespace nimbus
