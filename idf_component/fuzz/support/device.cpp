#include "support/device.hpp"

#include "support/board.hpp"
#include "support/checks.hpp"
#include "web/routes.hpp"

namespace nimbus::fuzz {

void provision(bool has_card) {
  board = Board();
  board.has_card = has_card;
  // Plain HTTP, because a handshake would take most of each run.
  board.nvs = {{"webTok", "t"},    {"mcpOn", "1"},           {"embedding", "16/e"},
               {"oaiKey", "k"},    {"oaiBase", "http://ai"}, {"tgToken", "1:t"},
               {"tgAllow", "1,2"}, {"tgBase", "http://tg"}};
}

Device::Device() {
  add_routes(router, world, agent);
  world.jobs.load();
  world.memory.load();
  world.history.scan();
  web_chat.resume();
}

void Device::serve(const HttpMessage& request) {
  std::optional<Response> response = router.handle(request, Caller::ServerTask);
  if (!response) response = router.handle(request, Caller::TurnTask);
  if (response->produce) {
    EventStream events(inbox.arrived, inbox.arrived);
    response = response->produce(events);
  }
  if (response->content_type == "application/json" && !response->body.empty()) {
    require_json(response->body.view());
  }
}

void Device::serve(std::string_view method, std::string_view target, std::string_view json) {
  HttpMessage request;
  request.method = method;
  request.target << target;
  request.headers << "x-nimbus-token:t\ncontent-type:application/json";
  request.body << json;
  serve(request);
}

void Device::work() {
  upkeep.step();
  while (const Inbox::Job job = inbox.pop()) job();
  agent.tidy_up();
  for (int step = 0; step < 4; ++step) sub_agents.step();
}

}  // namespace nimbus::fuzz
