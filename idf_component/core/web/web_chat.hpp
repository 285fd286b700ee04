// /api/chat: POST queues a turn, and GET collects its reply, once. /api/voice queues a spoken one.
#pragma once

#include "agent/agent.hpp"
#include "agent/hearing.hpp"
#include "agent/inbox.hpp"
#include "store/waiting.hpp"
#include "web/router.hpp"

namespace nimbus {

class WebChat {
 public:
  WebChat(Router& router, World& world, Agent& agent, Inbox& inbox);

  // Queues the messages that were waiting at the last reset. Call it once the history is scanned.
  void resume();
  // Adds to what the next GET collects.
  void show(std::string_view text);

 private:
  Response submit(const Request& request);
  Response submit_voice(const HttpMessage& message);
  Response accept(std::string_view body, bool is_voice);
  Heard hear(std::string_view samples);
  void answer(WaitingMessage& message);
  Response collect();

  World& world_;
  Agent& agent_;
  Inbox& inbox_;
  WaitingMessages waiting_;
  port::Mutex lock_;
  Buffer reply_;
  int pending_ = 0;
};

}  // namespace nimbus
