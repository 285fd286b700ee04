// /api/chat: POST queues a turn, and GET collects its reply, once.
#pragma once

#include "agent/agent.hpp"
#include "agent/inbox.hpp"
#include "web/router.hpp"

namespace nimbus {

class WebChat {
 public:
  WebChat(Router& router, Agent& agent, Inbox& inbox);

 private:
  Response submit(const Request& request);
  Response collect();

  Agent& agent_;
  Inbox& inbox_;
  port::Mutex lock_;
  Buffer reply_;
  int pending_ = 0;
};

}  // namespace nimbus
