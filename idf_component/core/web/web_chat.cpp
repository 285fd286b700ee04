#include "web/web_chat.hpp"

#include <memory>
#include <mutex>

#include "store/spool.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kTextMax = 16 * 1024;
constexpr uint32_t kPcmRate = 16000;
constexpr size_t kUnreadMax = 64 * 1024;

}  // namespace

WebChat::WebChat(Router& router, World& world, Agent& agent, Inbox& inbox)
    : world_(world), agent_(agent), inbox_(inbox) {
  router.read("POST", "/api/chat", [this](const Request& request) { return submit(request); });
  router.read("GET", "/api/chat", [this](const Request&) { return collect(); });
  router.raw("POST", "/api/voice",
             [this](const HttpMessage& message, Caller) { return submit_voice(message); });
}

Response WebChat::submit(const Request& request) {
  const auto text = std::make_shared<Buffer>(request.text("text"));
  if (!text->ok()) return Response::error(503, "out of memory");
  if (trim(text->view()).empty()) return Response::error(400, "text is required");
  if (text->size() > kTextMax) return Response::error(413, "text is longer than 16384 bytes");
  return queue([this, text] { answer(text->view()); });
}

Response WebChat::submit_voice(const HttpMessage& message) {
  const auto samples = std::make_shared<Buffer>(message.body.view());
  if (!samples->ok()) return Response::error(503, "out of memory");
  if (samples->empty() || samples->size() % 2) {
    return Response::error(400, "the body must be 16-bit mono samples at 16 kHz");
  }
  return queue([this, samples] {
    Spool spool(Spool::kIncoming, world_.options);
    spool.take(samples->view());
    const auto audio = spool.finish();
    const Buffer transcript = audio ? world_.speech.transcribe(*audio, kPcmRate) : Buffer();
    port::flash().remove(Spool::kIncoming);
    answer(transcript.view());
  });
}

Response WebChat::queue(Inbox::Job job) {
  std::lock_guard guard(lock_);
  if (!inbox_.push(std::move(job))) return Response::error(503, "busy");
  ++pending_;
  return Response::ok();
}

void WebChat::answer(std::string_view text) {
  agent_.run(
      {"web", "web", kOwnerSpace, text, "", [this](std::string_view reply) { show(reply); }});
  std::lock_guard guard(lock_);
  --pending_;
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
