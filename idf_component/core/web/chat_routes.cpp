#include "web/chat_routes.hpp"

#include <algorithm>

#include "agent/chat_service.hpp"
#include "store/episodes.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kSessionIdMax = 128;
constexpr size_t kMessageMax = 16 * 1024;
constexpr int64_t kPageMax = 100;

ChatRequest chat_request(const Request& request) {
  return {request.text("sessionId"), request.text("message"), request.text("model"),
          JsonDocument::required(request.text("temperature").substr(0, 64)).root().number()};
}

// What is wrong with the request, or "".
std::string check(const World& world, const Request& request) {
  const ChatRequest asked = chat_request(request);
  if (asked.session.empty() || trim(asked.message).empty()) {
    return "sessionId and message are required";
  }
  if (asked.session.size() > kSessionIdMax) return "sessionId is longer than 128 bytes";
  if (asked.message.size() > kMessageMax) return "message is longer than 16384 bytes";
  const double temperature =
      asked.temperature.value_or(request.text("temperature").empty() ? 0 : -1);
  if (temperature < 0 || temperature > 2) return "temperature must be a number from 0 to 2";
  const std::string problem = world.settings.check("oaiModel", asked.model);
  return problem.empty() ? "" : "model " + problem;
}

Response answer_whole(World& world, const Request& request) {
  const ChatRequest asked = chat_request(request);
  const ChatAnswer result = chat(world, asked);
  if (result.status != 200) return Response::error(result.status, result.answer.problem);
  return json_response([&](JsonWriter& out) {
    out.text("sessionId", asked.session).text("response", result.answer.content.view());
    out.text("model", result.answer.model).integer("tokenCount", result.answer.tokens());
    if (!result.is_stored) out.boolean("stored", false);
  });
}

// The response counts only when no event has gone out.
Response answer_in_pieces(World& world, const Request& request, EventStream& events) {
  const auto pass_on = [&](std::string_view text) {
    events.send([&](JsonWriter& out) { out.text("text", text); });
  };
  const Listening listening{pass_on, events.cancellation};
  ChatRequest asked = chat_request(request);
  asked.listening = &listening;
  const ChatAnswer result = chat(world, asked);
  if (result.status == 200 || events.has_begun()) {
    events.send([&](JsonWriter& out) {
      result.status == 200 ? out.boolean("done", true) : out.text("error", result.answer.problem);
      if (result.status == 200 && !result.is_stored) out.boolean("stored", false);
    });
  }
  return Response::error(result.status, result.answer.problem);
}

Response history(const World& world, const Request& request) {
  const Buffer id = request.path_part(2);
  if (!id.ok()) return Response::error(503, "out of memory");
  const Episodes session(world.card, Episodes::key_of(id.view()), world.options);
  if (!session.exists()) return Response::error(404, "no such session");
  int64_t wanted = std::clamp<int64_t>(request.integer("limit").value_or(20), 0, kPageMax);
  int64_t skipped = request.integer("offset").value_or(0);
  return json_response([&](JsonWriter& out) {
    out.text("sessionId", id.view()).key("episodes").array();
    const auto take = [&](Json episode) {
      if (skipped > 0) return --skipped, true;
      out.copy(episode);
      return --wanted > 0;
    };
    if (wanted > 0 && !session.newest_first(take)) out.fail();
    out.end_array();
  });
}

Response health(const World& world) {
  const std::vector<std::string> hosts = world.provider.turn_hosts();
  const auto url_of = [&](std::string_view host) { return world.settings.of_host(host, "Base"); };
  return json_response([&](JsonWriter& out) {
    out.text("service", "nimbus").text("status", hosts.empty() ? "degraded" : "healthy");
    out.text("inferenceService", hosts.empty() ? "" : url_of(hosts.front()));
    out.text("embeddingService",
             world.provider.can_embed() ? url_of(EmbeddingConfig::load(world.settings).host) : "");
    out.text("memoryService", world.card ? "sd" : "flash");
  });
}

}  // namespace

void add_chat_routes(Router& router, World& world) {
  router.read("GET", "/health", [&](const Request&) { return health(world); });
  router.read("GET", "/sessions/*/history",
              [&](const Request& request) { return history(world, request); });
  router.write("POST", "/chat", [&](const Request& request) {
    const std::string problem = check(world, request);
    return problem.empty() ? answer_whole(world, request) : Response::error(400, problem);
  });
  router.write("POST", "/chat/stream", [&](const Request& request) {
    const std::string problem = check(world, request);
    if (!problem.empty()) return Response::error(400, problem);
    Response response;
    response.produce = [&world, &message = request.message](EventStream& events) {
      const Request again(message);
      if (again.out_of_memory()) return Response::error(503, "out of memory");
      return answer_in_pieces(world, again, events);
    };
    return response;
  });
}

}  // namespace nimbus
