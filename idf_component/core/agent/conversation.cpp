#include "agent/conversation.hpp"

#include <algorithm>

#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kBytesMax = 3000;
// Each is a read from the card, so very short messages reach this before the budget.
constexpr size_t kMessagesMax = 40;
constexpr size_t kLineMin = 1000;
// "assistant: " and the line break.
constexpr size_t kLineOverheadMax = 12;
constexpr size_t kMessagesKept = 2;
constexpr size_t kSummaryMax = 1200;

}  // namespace

size_t Conversation::cap_for(const std::vector<Buffer>& lines) {
  size_t bytes = prompt_text("conversation").size();
  for (size_t at = lines.size() - std::min(lines.size(), kMessagesKept); at < lines.size(); ++at) {
    bytes += 1 + lines[at].size();
  }
  return std::max(bytes, kBytesMax);
}

Conversation Conversation::load(const World& world, std::string_view chat,
                                std::string_view current) {
  Conversation conversation{NoteFile::summary(chat, world.options).load(), {}};
  // A summary of rows that do not exist belongs to another card.
  if (conversation.summary.through >= world.history.next_id()) conversation.summary = {};
  auto& rows = conversation.rows;
  // Twice as many, for those that failed turns and failed summaries have left.
  rows = world.history.recent(chat, 2 * kMessagesMax, conversation.summary.through);
  if (!rows.empty() && rows.back()["role"].text() == "user" &&
      starts_with(current, rows.back()["text"].text())) {
    rows.pop_back();
  }
  return conversation;
}

std::vector<Buffer> Conversation::lines(size_t prompt_budget) const {
  const size_t most = std::max(kLineMin, prompt_budget / 4);
  std::vector<Buffer> lines;
  for (const JsonDocument& row : rows) {
    Buffer& line = lines.emplace_back(row["role"].text());
    append_one_line(line << ": ", cap_utf8(row["text"].text(), most));
  }
  return lines;
}

bool Conversation::is_over_budget(size_t more_messages, size_t more_bytes) const {
  size_t bytes = prompt_text("conversation").size() + more_messages * kLineOverheadMax + more_bytes;
  for (const JsonDocument& row : rows)
    bytes += 3 + row["role"].text().size() + row["text"].text().size();
  const size_t messages = rows.size() + more_messages;
  return messages > kMessagesKept && (bytes > kBytesMax || messages >= kMessagesMax);
}

void summarise_if_needed(World& world, std::string_view chat) {
  if (!world.has_heap_for_work()) return;
  Conversation conversation = Conversation::load(world, chat);
  if (!conversation.is_over_budget()) return;
  conversation.rows.resize(conversation.rows.size() - kMessagesKept);
  Buffer input("[SUMMARISE]");
  if (!conversation.summary.text.empty())
    input << "\nsummary so far: " << conversation.summary.text;
  const size_t budget = MemoryConfig::load(world.settings).prompt_budget();
  for (const Buffer& line : conversation.lines(budget)) input << "\n" << line;
  const Buffer instructions(prompt_text("summarise"));
  const ProviderAnswer answer = world.provider.ask({Question::Form::Text, instructions, input});
  const std::string_view text = cap_utf8(trim(answer.content.view()), kSummaryMax);
  if (text.empty()) {
    world.signals.warn(chat, true);
    return log_warning("agent", "no summary: %s",
                       answer.ok() ? "empty answer" : answer.problem.c_str());
  }
  world.signals.emit("compaction", chat);
  const int64_t through = conversation.rows.back()["id"].integer().value_or(0);
  NoteFile::summary(chat, world.options).save({std::string(text), through});
}

}  // namespace nimbus
