// The Telegram channel: a long poll, one update at a time. An update is confirmed only after its
// reply is out, so none is lost; attempts are counted in NVS, so none can loop the device.
#pragma once

#include <string>
#include <string_view>

#include "agent/agent.hpp"
#include "net/http_client.hpp"

namespace nimbus {

class Telegram {
 public:
  Telegram(Settings& settings, const Options& options, Agent& agent)
      : settings_(settings), options_(options), agent_(agent) {}

  // Moves the poll on without waiting for it, and runs the turn if a message has come.
  void step();
  // Sleeps until step() has something to do, or `interrupt` fires. The poll stays open meanwhile.
  void wait(port::Signal& interrupt);
  bool has_unconfirmed() const { return unconfirmed_.has_value(); }

 private:
  bool adopt_token();
  HttpFailure post(std::string_view method, const Buffer& body, int64_t timeout_ms);
  void start_poll();
  void back_off(const std::string& problem);
  void handle(Json update);
  void answer(int64_t update_id, const std::string& chat, std::string_view text);
  void send(std::string_view chat, std::string_view text);
  void flush_outbox();
  void confirm();
  void keep_progress(std::string_view name, const std::string& value);

  Settings& settings_;
  const Options& options_;
  Agent& agent_;
  HttpConnection connection_;
  std::string token_;
  int64_t offset_ = 0;
  int failures_ = 0;
  Deadline resume_;
  // The update in hand, and what is still to be sent for it.
  std::optional<int64_t> unconfirmed_;
  int64_t outbox_chat_ = 0;
  Buffer outbox_;
};

}  // namespace nimbus
