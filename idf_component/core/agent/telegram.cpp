#include "agent/telegram.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kTag = "telegram";
constexpr int64_t kPollSeconds = 30;
constexpr int64_t kRequestTimeoutMs = 20000;
constexpr int64_t kBackoffStepMs = 1500;
constexpr int kBackoffSteps = 8;
constexpr int64_t kIdleMs = 60000;
constexpr int kTurnAttempts = 2;
constexpr size_t kMessageCharacters = 4096;

// Telegram counts code points.
std::string_view first_part(std::string_view text) {
  size_t characters = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool starts_character = (static_cast<uint8_t>(text[at]) & 0xC0) != 0x80;
    if (starts_character && ++characters > kMessageCharacters) return text.substr(0, at);
  }
  return text;
}

// Both stored counters are "<owner>:<number>", and count from 0 for any other owner.
int64_t counter_of(std::string_view stored, std::string_view owner) {
  return take_until(stored, ':') == owner ? parse_integer(stored).value_or(0) : 0;
}

std::string bot_of(std::string_view token) { return std::string(take_until(token, ':')); }

}  // namespace

bool Telegram::adopt_token() {
  if (std::string token = settings_.get("tgToken"); token != token_) {
    token_ = std::move(token);
    connection_.close();
    // Another bot's offset could hide every message.
    offset_ = counter_of(settings_.get("tgOffset"), bot_of(token_));
    resume_ = Deadline();
    unconfirmed_.reset();
    outbox_ = Buffer();
  }
  return !token_.empty();
}

HttpFailure Telegram::post(std::string_view method, const Buffer& body, int64_t timeout_ms) {
  const std::string path = "/bot" + token_ + "/" + std::string(method);
  return connection_.post(settings_.telegram(), path, body, Deadline(timeout_ms));
}

void Telegram::start_poll() {
  Buffer body;
  JsonWriter out(body);
  out.object().integer("offset", offset_).integer("limit", 1).integer("timeout", kPollSeconds);
  out.key("allowed_updates").array().text("message").end_array().end_object();
  const HttpFailure failure = post("getUpdates", body, kPollSeconds * 1000 + kRequestTimeoutMs);
  if (failure != HttpFailure::None) back_off(std::string("poll failed: ") + describe(failure));
}

void Telegram::back_off(const std::string& problem) {
  log_warning(kTag, "%s", problem.c_str());
  failures_ = std::min(failures_ + 1, kBackoffSteps);
  resume_ = Deadline(failures_ * kBackoffStepMs);
}

void Telegram::step() {
  if (!adopt_token() || !resume_.passed()) return;
  if (unconfirmed_) {
    flush_outbox();
    return confirm();
  }
  if (!connection_.awaits_answer()) return start_poll();
  std::optional<HttpResult> result = connection_.poll();
  if (!result) return;
  if (!result->succeeded()) return back_off("poll failed: " + result->describe());
  const JsonDocument answer(result->body.view());
  result.reset();
  if (!answer["result"].is_array()) return back_off("poll failed: unreadable answer");
  failures_ = 0;
  if (const Json update = *answer["result"].items().begin(); update.exists()) handle(update);
}

void Telegram::wait(port::Signal& interrupt) {
  if (connection_.awaits_answer()) return connection_.wait(&interrupt);
  const port::Watch watch{-1, false, &interrupt};
  const int64_t pause = token_.empty() ? kIdleMs : resume_.left_ms();
  if (pause > 0) port::wait_any(&watch, 1, pause);
}

void Telegram::handle(Json update) {
  const auto id = update["update_id"].integer();
  if (!id) return back_off("poll failed: update without an id");
  const Json message = update["message"];
  const std::string chat = std::to_string(message["chat"]["id"].integer().value_or(0));
  const std::string_view text =
      (message["text"].exists() ? message["text"] : message["caption"]).text();
  if (!settings_.allows_chat(chat)) {
    log_warning(kTag, "ignored chat %s: not on the allow-list", chat.c_str());
  } else if (text.empty()) {
    log_info(kTag, "ignored a message without text");
  } else {
    answer(*id, chat, text);
  }
  unconfirmed_ = id;
  confirm();
}

void Telegram::confirm() {
  if (!outbox_.empty()) return;
  offset_ = *std::exchange(unconfirmed_, std::nullopt) + 1;
  keep_progress("tgOffset", bot_of(token_) + ":" + std::to_string(offset_));
}

// The server learns of progress only from the next poll, and a reset can come before that.
void Telegram::keep_progress(std::string_view name, const std::string& value) {
  if (options_.telegram_progress_in_nvs) settings_.set(name, value);
}

void Telegram::answer(int64_t update_id, const std::string& chat, std::string_view text) {
  const std::string ref = std::to_string(update_id);
  const int64_t attempts = counter_of(settings_.get("tgAttempt"), ref);
  if (attempts > kTurnAttempts) return;
  keep_progress("tgAttempt", ref + ":" + std::to_string(attempts + 1));
  if (attempts == kTurnAttempts) {
    log_warning(kTag, "skipped update %s: the device reset during both attempts", ref.c_str());
    return send(chat, notice("skipped"));
  }
  const std::string space = space_of_chat(chat, settings_);
  std::lock_guard guard(agent_.writer);
  agent_.run(
      {"telegram", chat, space, text, ref, [&](std::string_view reply) { send(chat, reply); }});
}

void Telegram::send(std::string_view chat, std::string_view text) {
  outbox_chat_ = parse_integer(chat).value_or(0);
  outbox_ = Buffer(text);
  if (!outbox_.ok()) outbox_ = Buffer(notice("out_of_memory"));
  flush_outbox();
}

// What cannot be sent now stays for the next step, however long the outage lasts.
void Telegram::flush_outbox() {
  while (!outbox_.empty()) {
    const std::string_view part = first_part(outbox_.view());
    if (!trim(part).empty()) {
      Buffer body;
      JsonWriter(body).object().integer("chat_id", outbox_chat_).text("text", part).end_object();
      const HttpFailure failure = post("sendMessage", body, kRequestTimeoutMs);
      const HttpResult result =
          failure == HttpFailure::None ? connection_.finish() : HttpResult{failure, 0, {}};
      if (result.status / 100 == 4 && result.status != 429) {
        log_error(kTag, "reply refused: %s", result.describe().c_str());
        break;
      }
      if (!result.succeeded()) return back_off("send failed: " + result.describe());
    }
    outbox_.drop_front(part.size());
  }
  outbox_ = Buffer();
}

}  // namespace nimbus
