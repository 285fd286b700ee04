#include "agent/bot_api.hpp"

#include "net/multipart.hpp"
#include "store/spool.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr int64_t kPollSeconds = 30;
constexpr int64_t kRequestTimeoutMs = 20000;
constexpr int64_t kFileTimeoutMs = 120000;
constexpr size_t kFilePathMax = 256;

}  // namespace

std::string BotApi::path_of(std::string_view method) const {
  return "/bot" + token + "/" + std::string(method);
}

HttpResult BotApi::fetch(const HttpRequest& request, int64_t timeout_ms) {
  return connection.fetch(settings_.service("telegram"), request, Deadline(timeout_ms));
}

HttpFailure BotApi::start_poll(int64_t offset) {
  const HttpRequest request = HttpRequest::json(path_of("getUpdates"), [&](JsonWriter& out) {
    out.integer("offset", offset).integer("limit", 1).integer("timeout", kPollSeconds);
    out.key("allowed_updates").raw(R"(["message","edited_message"])");
  });
  return connection.send(settings_.service("telegram"), request,
                         Deadline(kPollSeconds * 1000 + kRequestTimeoutMs));
}

HttpResult BotApi::send_text(std::string_view chat, std::string_view text) {
  const auto write = [&](JsonWriter& out) {
    out.integer("chat_id", parse_integer(chat).value_or(0)).text("text", text);
  };
  return fetch(HttpRequest::json(path_of("sendMessage"), write), kRequestTimeoutMs);
}

HttpResult BotApi::send_media(const PendingMedia& media) {
  std::string method = "send" + std::string(media.kind);
  method[4] -= 'a' - 'A';
  return fetch(multipart(path_of(method), {{"chat_id", media.chat}},
                         {media.kind, media.filename, media.file}),
               kFileTimeoutMs);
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
