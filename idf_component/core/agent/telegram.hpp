// The Telegram channel: a long poll, one update at a time. An update is confirmed only after its
// reply is out, so none is lost; attempts are counted in NVS, so none can loop the device.
#pragma once

#include <string>
#include <string_view>

#include "agent/agent.hpp"
#include "agent/bot_api.hpp"
#include "agent/hearing.hpp"

namespace nimbus {

class Telegram {
 public:
  Telegram(World& world, Agent& agent) : world_(world), agent_(agent), api_(world.settings) {}

  // Moves the poll on without waiting for it, and runs the turn if a message has come.
  void step();
  // Sleeps until step() has something to do, or `interrupt` fires. The poll stays open meanwhile.
  void wait(port::Signal& interrupt, int64_t limit_ms);
  // Call it only while is_busy() is false, or it replaces a reply that is still to be sent.
  void send(std::string_view chat, std::string_view text);

  // With an update to confirm, or something to send.
  bool is_busy() const { return unconfirmed_ || !outbox_.empty() || world_.media; }
  // Nothing is due but to wait, so other work keeps nobody waiting for a confirmation.
  bool is_at_rest() const;

 private:
  bool adopt_token();
  void back_off(const char* what, const HttpResult& result);
  void take(HttpResult result);
  void explain_conflict(const HttpResult& result);
  void handle(Json update);
  void follow_move(Json message);
  bool is_known(std::string_view chat, std::string_view text) const;
  Heard hear(Json voice);
  void answer(int64_t update_id, const std::string& chat, Json message, bool is_edit);
  void flush_outbox();
  void send_media();
  void confirm();
  void keep_progress(std::string_view name, const std::string& value);

  World& world_;
  Agent& agent_;
  BotApi api_;
  int64_t offset_ = 0;
  int failures_ = 0;
  Deadline resume_;
  bool has_warned_of_rival_ = false, has_warned_of_webhook_ = false;
  // The update in hand, and what is still to be sent.
  std::optional<int64_t> unconfirmed_;
  std::string outbox_chat_;
  Buffer outbox_;
};

}  // namespace nimbus
