#include "agent/conversation.hpp"

#include <algorithm>

#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kMessagesMax = 12;
constexpr size_t kLineMax = 1000;
constexpr size_t kMessagesKept = 2;
constexpr size_t kSummaryMax = 1200;

}  // namespace

Conversation Conversation::load(const World& world, std::string_view chat,
                                std::string_view current) {
  Conversation conversation{NoteFile::summary(chat, world.options).load(),
                            world.history.recent(chat, kMessagesMax + 1)};
  auto& rows = conversation.rows;
  // A summary of rows that do not exist belongs to another card.
  if (conversation.summary.through >= world.history.next_id()) conversation.summary = {};
  if (!rows.empty() && rows.back()["role"].text() == "user" &&
      starts_with(current, rows.back()["text"].text())) {
    rows.pop_back();
  }
  const auto is_after_summary = [&](const JsonDocument& row) {
    return row["id"].integer().value_or(0) > conversation.summary.through;
  };
  const auto newest = rows.end() - std::min(rows.size(), kMessagesMax);
  rows.erase(rows.begin(), std::find_if(newest, rows.end(), is_after_summary));
  return conversation;
}

std::vector<Buffer> Conversation::lines() const {
  std::vector<Buffer> lines;
  for (const JsonDocument& row : rows) {
    Buffer& line = lines.emplace_back(row["role"].text());
    append_one_line(line << ": ", cap_utf8(row["text"].text(), kLineMax));
  }
  return lines;
}

bool Conversation::is_over_budget() const {
  size_t bytes = prompt_text("conversation").size();
  for (const Buffer& line : lines()) bytes += 1 + line.size();
  return bytes > kBytesMax;
}

void summarise_if_needed(World& world, std::string_view chat) {
  if (!world.has_heap_for_work()) return;
  Conversation conversation = Conversation::load(world, chat);
  if (!conversation.is_over_budget()) return;
  conversation.rows.resize(conversation.rows.size() - kMessagesKept);
  Buffer input("[SUMMARISE]");
  if (!conversation.summary.text.empty())
    input << "\nsummary so far: " << conversation.summary.text;
  for (const Buffer& line : conversation.lines()) input << "\n" << line;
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
