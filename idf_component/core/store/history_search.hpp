// Searches the history from the newest row backwards. One call reads a bounded amount, and says
// how far it got and where to go on, so an empty page never passes for "nothing there".
#pragma once

#include <optional>
#include <string_view>

#include "store/history.hpp"

namespace nimbus {

struct HistoryQuery {
  static constexpr int64_t kLimitMax = 100;

  // An empty filter matches everything.
  std::string_view kind, session;
  // Every word must occur, in either case.
  std::string_view text;
  // Seconds since 1970: since <= time < before.
  std::optional<int64_t> since, before;
  // The `nextBefore` of the previous page.
  std::string_view cursor;
  int64_t limit = 20;
};

// Writes the result's members. False, with nothing written, for a cursor that is none.
bool search_history(const History& history, const HistoryQuery& query, JsonWriter& out);

// "telegram", "agent" for a sub-agent's transcript, or the session's own name.
std::string_view channel_of(std::string_view session);
// To the minute, or "" for an unknown time.
std::string time_of(Json row);

}  // namespace nimbus
