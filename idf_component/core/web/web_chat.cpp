#include "web/web_chat.hpp"

#include <memory>
#include <mutex>

#include "limits.hpp"
#include "store/spool.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kTextMax = limits::web_text;
constexpr uint32_t kPcmRate = 16000;
constexpr size_t kUnreadMax = 64 * 1024;

}  // namespace

WebChat::WebChat(Router& router, World& world, Agent& agent, Inbox& inbox)
    : world_(world), agent_(agent), inbox_(inbox), waiting_(world.card, world.options) {
  router.read("POST", "/api/chat", [this](const Request& request) { return submit(request); });
  router.read("GET", "/api/chat", [this](const Request&) { return collect(); });
  router.raw("POST", "/api/voice",
             [this](const HttpMessage& message, Caller) { return submit_voice(message); });
}

void WebChat::resume() {
  std::vector<WaitingMessage> found = waiting_.load(world_.history.next_id());
  if (found.empty()) return;
  pending_ = found.size();
  log_info("web", "resumed messages=%d", pending_);
  // One job, because they may be more than the inbox holds.
  inbox_.push([this, messages = std::make_shared<decltype(found)>(std::move(found))] {
    for (WaitingMessage& message : *messages) answer(message);
  });
}

Response WebChat::submit(const Request& request) {
  const std::string_view text = request.text("text");
  if (trim(text).empty()) return Response::error(400, "text is required");
  if (text.size() > kTextMax) return Response::error(413, "text is longer than 16384 bytes");
  return accept(text, false);
}

Response WebChat::submit_voice(const HttpMessage& message) {
  if (message.body.empty() || message.body.size() % 2) {
    return Response::error(400, "the body must be 16-bit mono samples at 16 kHz");
  }
  return accept(message.body.view(), true);
}

Response WebChat::accept(std::string_view body, bool is_voice) {
  const auto message = std::make_shared<WaitingMessage>(WaitingMessage{Buffer(body), is_voice});
  if (!message->body.ok()) return Response::error(503, "out of memory");
  // As with the history, only a device with nowhere to write goes on without storing it.
  if (!waiting_.keep(*message) && world_.history.on_flash().has_room()) {
    return Response::error(503, "the message could not be stored");
  }
  std::lock_guard guard(lock_);
  if (!inbox_.push([this, message] { answer(*message); })) {
    message->discard();
    return Response::error(503, "busy");
  }
  ++pending_;
  return Response::ok();
}

Heard WebChat::hear(std::string_view samples) {
  Spool spool(Spool::kIncoming, world_.options);
  spool.take(samples);
  return hear_spooled(world_, spool.finish(), kPcmRate);
}

void WebChat::answer(WaitingMessage& message) {
  message.begin(world_.history.next_id());
  const Heard heard =
      message.is_voice ? hear(message.body.view()) : Heard{std::move(message.body), ""};
  Message said{"web", "web", kOwnerSpace, heard.words.view()};
  said.send = [this](std::string_view reply) { show(reply); };
  said.blob = heard.blob;
  agent_.run(said);
  {
    std::lock_guard guard(lock_);
    --pending_;
  }
  message.discard();
}

void WebChat::show(std::string_view text) {
  std::lock_guard guard(lock_);
  if (reply_.size() > kUnreadMax || !reply_.ok()) reply_ = Buffer();
  reply_ << (reply_.empty() ? "" : "\n\n") << text;
}

Response WebChat::collect() {
  std::lock_guard guard(lock_);
  const Buffer reply = std::move(reply_);
  return json_response(
      [&](JsonWriter& out) { out.text("reply", reply.view()).boolean("pending", pending_ > 0); });
}

}  // namespace nimbus
