#include "agent/bot_api.hpp"

#include <utility>

#include "agent/update_filter.hpp"
#include "net/multipart.hpp"
#include "store/moved_chats.hpp"
#include "store/spool.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr int64_t kPollSeconds = 30;
constexpr int64_t kRequestTimeoutMs = 20000;
constexpr int64_t kFileTimeoutMs = 120000;
constexpr size_t kFilePathMax = 256;
// The rest of a larger update is passed over.
constexpr size_t kPolledMax = 1024 * 1024;

}  // namespace

std::string BotApi::path_of(std::string_view method) const {
  return "/bot" + token + "/" + std::string(method);
}

HttpResult BotApi::fetch(const HttpRequest& request, int64_t timeout_ms) {
  return connection.fetch(settings_.service("telegram"), request, Deadline(timeout_ms));
}

HttpFailure BotApi::start_poll(int64_t offset) {
  HttpRequest request = HttpRequest::json(path_of("getUpdates"), [&](JsonWriter& out) {
    out.integer("offset", offset).integer("limit", 1).integer("timeout", kPollSeconds);
    out.key("allowed_updates").raw(R"(["message","edited_message"])");
  });
  polled_ = Buffer();
  request.sink = [this](std::string_view bytes) {
    polled_ << bytes.substr(0, kPolledMax - polled_.size());
    return true;
  };
  return connection.send(settings_.service("telegram"), request,
                         Deadline(kPollSeconds * 1000 + kRequestTimeoutMs));
}

std::optional<HttpResult> BotApi::collect_poll() {
  std::optional<HttpResult> result = connection.poll();
  if (!result) return result;
  const Buffer polled = std::exchange(polled_, Buffer());
  if (!result->succeeded()) return result;
  result->body = filter_update(polled.view(), polled.size() == kPolledMax);
  if (!polled.ok() || !result->body.ok()) result->failure = HttpFailure::OutOfMemory;
  return result;
}

HttpResult BotApi::learn_username() {
  if (!username.empty()) return {HttpFailure::None, 200};
  HttpResult result = fetch({"GET", path_of("getMe")}, kRequestTimeoutMs);
  username = cap_utf8(JsonDocument(result.body.view())["result"]["username"].text(), 64);
  if (result.succeeded() && username.empty()) result.failure = HttpFailure::BadAnswer;
  return result;
}

HttpResult BotApi::send_to(std::string_view chat,
                           const std::function<HttpResult(const std::string&, int64_t)>& send) {
  const auto topic = topics.find(chat);
  HttpResult result =
      send(telegram_id_of(settings_, chat), topic == topics.end() ? 0 : topic->second);
  if (result.status != 400) return result;
  const JsonDocument error(result.body.view());
  if (const auto moved = error["parameters"]["migrate_to_chat_id"].integer()) {
    note_move(settings_, parse_integer(chat).value_or(0), *moved);
    return send(std::to_string(*moved), 0);
  }
  if (topic == topics.end()) return result;
  topics.erase(topic);
  return send(telegram_id_of(settings_, chat), 0);
}

HttpResult BotApi::send_text(std::string_view chat, std::string_view text) {
  return send_to(chat, [&](const std::string& id, int64_t topic) {
    const auto write = [&](JsonWriter& out) {
      out.integer("chat_id", parse_integer(id).value_or(0)).text("text", text);
      if (topic) out.integer("message_thread_id", topic);
    };
    return fetch(HttpRequest::json(path_of("sendMessage"), write), kRequestTimeoutMs);
  });
}

HttpResult BotApi::send_media(const PendingMedia& media) {
  std::string method = "send" + std::string(media.kind);
  method[4] -= 'a' - 'A';
  return send_to(media.chat, [&](const std::string& id, int64_t topic) {
    const Upload upload{media.kind, media.filename, media.file};
    const std::string thread = std::to_string(topic);
    return fetch(
        topic ? multipart(path_of(method), {{"chat_id", id}, {"message_thread_id", thread}}, upload)
              : multipart(path_of(method), {{"chat_id", id}}, upload),
        kFileTimeoutMs);
  });
}

std::optional<StoredFile> BotApi::download(std::string_view file_id, const Options& options) {
  const auto write = [&](JsonWriter& out) { out.text("file_id", file_id); };
  HttpResult result = fetch(HttpRequest::json(path_of("getFile"), write), kRequestTimeoutMs);
  const JsonDocument answer(result.body.view());
  const std::string_view path = answer["result"]["file_path"].text();
  if (result.succeeded() && path.size() <= kFilePathMax && is_url_safe(path, "/.")) {
    Spool spool(Spool::kIncoming, options);
    HttpRequest request{"GET", "/file" + path_of(path)};
    request.sink = [&](std::string_view bytes) { return spool.take(bytes); };
    result = fetch(request, kFileTimeoutMs);
    if (const auto file = spool.finish(); file && result.succeeded()) return file;
  }
  log_warning("telegram", "download failed: %s",
              result.succeeded() ? "no file" : result.describe().c_str());
  return std::nullopt;
}

}  // namespace nimbus
