// A chat's recent messages, and the summary that replaces older ones when they outgrow the prompt.
#pragma once

#include <string_view>
#include <vector>

#include "agent/world.hpp"
#include "store/notes.hpp"

namespace nimbus {

struct Conversation {
  // The bytes that these lines may take in a prompt: the budget, or as much as the last two need.
  static size_t cap_for(const std::vector<Buffer>& lines);
  // `current` is the message being answered, which goes in the input instead.
  static Conversation load(const World& world, std::string_view chat,
                           std::string_view current = "");
  // "role: text" for each row. Only a text that would take much of a prompt of that size is cut.
  std::vector<Buffer> lines(size_t prompt_budget) const;
  // With that many more messages, of that many bytes in all.
  bool is_over_budget(size_t more_messages = 0, size_t more_bytes = 0) const;

  Note summary;
  // Those after the summary, oldest first.
  std::vector<JsonDocument> rows;
};

// Folds all but the last two messages into the summary, if they are over budget. A failure is
// silent: the prompt then drops the oldest messages, and the next turn tries again.
void summarise_if_needed(World& world, std::string_view chat);

}  // namespace nimbus
