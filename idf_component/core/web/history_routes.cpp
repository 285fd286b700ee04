#include "web/history_routes.hpp"

#include <algorithm>

#include "store/blobs.hpp"
#include "store/history_search.hpp"
#include "util/text.hpp"
#include "web/tool_route.hpp"

namespace nimbus {
namespace {

Response search(const History& history, const Request& request, std::string_view session) {
  const auto hour = [&](const char* name) -> std::optional<int64_t> {
    const auto hours = request.integer(name);
    if (!hours) return std::nullopt;
    return std::clamp<int64_t>(*hours, 0, kLatestTime / 3600) * 3600;
  };
  HistoryQuery query{request.text("kind"),
                     session,
                     request.text("text"),
                     hour("sinceh"),
                     hour("beforeh"),
                     request.text("before"),
                     request.integer("limit").value_or(20)};
  if (!request.text("day").empty()) {
    query.since = parse_day(request.text("day"));
    if (!query.since) return Response::error(400, "day must be YYYY-MM-DD");
    query.before = *query.since + 86400;
  }
  bool understood = false;
  Response response =
      json_response([&](JsonWriter& out) { understood = search_history(history, query, out); });
  return understood ? std::move(response) : Response::error(400, "before is not a cursor");
}

Response blob(const World& world, const Request& request) {
  if (request.text("path").empty()) return search(world.history, request, request.text("session"));
  auto content = world.card ? read_blob(*world.card, request.text("path")) : std::nullopt;
  if (!content) return Response::error(404, "no such blob");
  const bool is_text = ends_with(request.text("path"), ".txt");
  return {200, std::move(*content),
          is_text ? "text/plain; charset=utf-8" : "application/octet-stream"};
}

Response sessions(const World& world, const Request& request) {
  const History& history = world.history;
  if (!request.text("id").empty()) return search(history, request, request.text("id"));
  std::vector<HistoryLog::Session> all;
  for (const HistoryLog* log : {&history.on_flash(), history.on_card()}) {
    for (HistoryLog::Session& session :
         log ? log->sessions() : std::vector<HistoryLog::Session>()) {
      const auto is_same = [&](const HistoryLog::Session& newer) {
        return newer.newest_row["sid"].text() == session.newest_row["sid"].text();
      };
      if (const auto newer = std::find_if(all.begin(), all.end(), is_same); newer != all.end()) {
        newer->messages += session.messages;
      } else if (session.newest_row["sid"].exists()) {
        all.push_back(std::move(session));
      }
    }
  }
  return json_response([&](JsonWriter& out) {
    out.key("sessions").array();
    for (const auto& [row, messages] : all) {
      out.object().text("id", row["sid"].text()).text("channel", channel_of(row["sid"].text()));
      out.integer("messages", messages).text("last", time_of(row.root())).end_object();
    }
    world.jobs.write_member(out.end_array(), kEverySpace);
  });
}

}  // namespace

void add_history_routes(Router& router, World& world) {
  router.read("GET", "/api/mem/episodic", [&](const Request& request) {
    return search(world.history, request, request.text("session"));
  });
  router.read("GET", "/api/mem/blob", [&](const Request& request) { return blob(world, request); });
  router.read("GET", "/api/sessions",
              [&](const Request& request) { return sessions(world, request); });
  router.write("POST", "/api/sessions", [&](const Request& request) {
    const std::string_view op = request.text("op");
    if (!is_one_of(op, {"", "spawn", "terminate"})) return Response::error(400, "unknown op");
    const char* tool = op == "terminate" ? "session.terminate" : "session.spawn";
    return response_of(world.tools.call(tool, request.typed().root(), {kOwnerSpace, "web"}));
  });
}

}  // namespace nimbus
