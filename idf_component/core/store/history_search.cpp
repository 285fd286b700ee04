#include "store/history_search.hpp"

#include <algorithm>

#include "util/calendar.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

// A page ends early once it is this large.
constexpr size_t kPageBytes = 96 * 1024;

// As text, "<f|c>:<segment>:<offset>" for flash or the card.
struct Cursor {
  static std::optional<Cursor> parse(std::string_view text) {
    if (text.empty()) return Cursor();
    const std::string_view volume = take_until(text, ':');
    const int64_t segment = parse_integer(take_until(text, ':')).value_or(-1);
    const int64_t offset = parse_integer(text).value_or(-1);
    const bool in_range = std::min(segment, offset) >= 0 && std::max(segment, offset) <= UINT32_MAX;
    if (!is_one_of(volume, {"f", "c"}) || !in_range) return std::nullopt;
    return Cursor{volume == "c", {uint32_t(segment), uint32_t(offset)}};
  }

  std::string text() const {
    return (on_card ? "c:" : "f:") + std::to_string(at.segment) + ":" + std::to_string(at.offset);
  }

  bool on_card = false;
  HistoryLog::Position at;
};

bool matches(const HistoryEntry& entry, const HistoryQuery& query) {
  return (query.kind.empty() || entry.kind == query.kind) &&
         (query.session.empty() || entry.session == query.session) &&
         (!query.since || entry.time >= *query.since) &&
         (!query.before || entry.time < *query.before) && has_every_word(entry.text, query.text);
}

void write_row(Json row, JsonWriter& out) {
  const HistoryEntry entry = HistoryEntry::of(row);
  out.object().integer("id", row["id"].integer().value_or(0)).text("session", entry.session);
  out.text("channel", channel_of(entry.session)).integer("ts", entry.time / 3600);
  out.text("time", time_of(row)).text("role", entry.role).text("kind", entry.kind);
  out.text("text", entry.text).text("blob", row["blob"].text()).text("tags", entry.tags);
  if (entry.duration_ms) out.integer("durationMs", *entry.duration_ms);
  out.end_object();
}

}  // namespace

std::string_view channel_of(std::string_view session) {
  if (starts_with(session, "job")) return "agent";
  return parse_integer(session) ? "telegram" : session;
}

std::string time_of(Json row) {
  const int64_t time = row["ts"].integer().value_or(0);
  return time > 0 && time <= kLatestTime ? format_time(time).substr(0, 16) + "Z" : "";
}

bool search_history(const History& history, const HistoryQuery& query, JsonWriter& out) {
  using Walk = HistoryLog::Walk;
  std::optional<Cursor> cursor = Cursor::parse(query.cursor);
  if (!cursor) return false;
  const int64_t limit = std::clamp<int64_t>(query.limit, 1, HistoryQuery::kLimitMax);
  int64_t found = 0;
  size_t bytes = 0;
  std::string searched_to;
  const auto visit = [&](Json row) {
    const HistoryEntry entry = HistoryEntry::of(row);
    if (matches(entry, query)) {
      if (found == limit || bytes > kPageBytes) return false;
      write_row(row, out);
      ++found;
      bytes += entry.text.size();
    }
    searched_to = time_of(row);
    return true;
  };
  const auto date_of = [](int64_t time) {
    return HistoryLog::segment_of_date(std::clamp<int64_t>(time, 0, kLatestTime));
  };

  out.key("messages").array();
  HistoryLog::Effort effort;
  Walk walk = Walk::Exhausted;
  if (!cursor->on_card) walk = history.on_flash().walk_back(cursor->at, 0, effort, visit);
  if (walk == Walk::Exhausted && history.on_card()) {
    if (!cursor->on_card)
      cursor = Cursor{true, {query.before ? date_of(*query.before) : UINT32_MAX, UINT32_MAX}};
    walk = history.on_card()->walk_back(cursor->at, query.since ? date_of(*query.since) : 0, effort,
                                        visit);
  }
  out.end_array().integer("total", found).text("searchedTo", searched_to);
  out.boolean("olderExists", walk != Walk::Exhausted).boolean("unreadable", walk == Walk::Failed);
  out.text("nextBefore", walk == Walk::Exhausted ? "" : cursor->text());
  out.integer("coldFiles", effort.files).integer("coldBytes", effort.bytes);
  return true;
}

}  // namespace nimbus
