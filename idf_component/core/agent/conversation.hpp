// A chat's recent messages, and the summary that replaces older ones when they outgrow the prompt.
#pragma once

#include <string_view>
#include <vector>

#include "agent/world.hpp"
#include "store/notes.hpp"

namespace nimbus {

struct Conversation {
  static constexpr size_t kBytesMax = 3000;

  // `current` is the message being answered, which goes in the input instead.
  static Conversation load(const World& world, std::string_view chat,
                           std::string_view current = "");
  // "role: text" for each row.
  std::vector<Buffer> lines() const;
  bool is_over_budget() const;

  Note summary;
  // Those after the summary, oldest first.
  std::vector<JsonDocument> rows;
};

// Folds all but the last two messages into the summary, if they are over budget. A failure is
// silent: the prompt then drops the oldest messages, and the next turn tries again.
void summarise_if_needed(World& world, std::string_view chat);

}  // namespace nimbus
