#include "web/web_chat.hpp"

#include <memory>
#include <mutex>

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kTextMax = 16 * 1024;
constexpr size_t kUnreadMax = 64 * 1024;

}  // namespace

WebChat::WebChat(Router& router, Agent& agent, Inbox& inbox) : agent_(agent), inbox_(inbox) {
  router.read("POST", "/api/chat", [this](const Request& request) { return submit(request); });
  router.read("GET", "/api/chat", [this](const Request&) { return collect(); });
}

Response WebChat::submit(const Request& request) {
  const auto text = std::make_shared<Buffer>(request.text("text"));
  if (!text->ok()) return Response::error(503, "out of memory");
  if (trim(text->view()).empty()) return Response::error(400, "text is required");
  if (text->size() > kTextMax) return Response::error(413, "text is longer than 16384 bytes");
  const auto keep_reply = [this](std::string_view reply) {
    std::lock_guard guard(lock_);
    if (reply_.size() > kUnreadMax || !reply_.ok()) reply_ = Buffer();
    reply_ << (reply_.empty() ? "" : "\n\n") << reply;
    --pending_;
  };
  std::lock_guard guard(lock_);
  const bool queued = inbox_.push([this, text, keep_reply] {
    agent_.run({"web", "web", kOwnerSpace, text->view(), "", keep_reply});
  });
  if (!queued) return Response::error(503, "busy");
  ++pending_;
  return Response::ok();
}

Response WebChat::collect() {
  std::lock_guard guard(lock_);
  const Buffer reply = std::move(reply_);
  return json_response(
      [&](JsonWriter& out) { out.text("reply", reply.view()).boolean("pending", pending_ > 0); });
}

}  // namespace nimbus
