// /api/chat: POST queues a turn, and GET collects its reply, once. /api/voice queues a spoken one.
#pragma once

#include "agent/agent.hpp"
#include "agent/inbox.hpp"
#include "web/router.hpp"

namespace nimbus {

class WebChat {
 public:
  WebChat(Router& router, World& world, Agent& agent, Inbox& inbox);

  // Adds to what the next GET collects.
  void show(std::string_view text);

 private:
  Response submit(const Request& request);
  Response submit_voice(const HttpMessage& message);
  Response queue(Inbox::Job job);
  void answer(std::string_view text);
  Response collect();

  World& world_;
  Agent& agent_;
  Inbox& inbox_;
  port::Mutex lock_;
  Buffer reply_;
  int pending_ = 0;
};

}  // namespace nimbus
