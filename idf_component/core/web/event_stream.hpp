// Server-sent events on their way from the turn task, which makes them, to the server's task.
#pragma once

#include <atomic>
#include <functional>

#include "net/http_client.hpp"

namespace nimbus {

class EventStream {
 public:
  // Each signal wakes that task.
  EventStream(port::Signal& server, port::Signal& turn_task)
      : cancellation{turn_task}, server_(server) {}

  // On the turn task: sends the object with the members that `write` adds.
  void send(const std::function<void(JsonWriter&)>& write);
  bool has_begun() const { return has_begun_; }

  // On the server's task.
  Buffer take();

  // Raised when the client has left.
  Cancellation cancellation;

 private:
  port::Signal& server_;
  port::Mutex lock_;
  Buffer unsent_;
  std::atomic<bool> has_begun_{false};
};

}  // namespace nimbus
