#include "agent/telegram.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "agent/telegram_message.hpp"
#include "limits.hpp"
#include "store/moved_chats.hpp"
#include "store/spool.hpp"
#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kTag = "telegram";
constexpr int64_t kBackoffStepMs = 1500;
constexpr int kBackoffSteps = 8;
constexpr int64_t kIdleMs = 60000;
constexpr int kTurnAttempts = 2;
constexpr int kMediaAttempts = 3;
constexpr size_t kMessageCharacters = limits::telegram_text;
constexpr size_t kRowsCompared = 12;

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

bool is_refusal(const HttpResult& result) {
  return result.status / 100 == 4 && result.status != 429;
}

}  // namespace

bool Telegram::adopt_token() {
  if (std::string token = world_.settings.get("tgToken"); token != api_.token) {
    api_.token = std::move(token);
    api_.username.clear();
    api_.connection.close();
    // Another bot's offset could hide every message.
    offset_ = counter_of(world_.settings.get("tgOffset"), bot_of(api_.token));
    resume_ = Deadline();
    unconfirmed_.reset();
    outbox_ = Buffer();
  }
  if (api_.token.empty()) world_.media.reset();
  return !api_.token.empty();
}

bool Telegram::is_at_rest() const {
  return !is_busy() && (api_.connection.awaits_answer() || !resume_.passed() ||
                        world_.settings.get("tgToken").empty());
}

void Telegram::back_off(const char* what, const HttpResult& result) {
  log_warning(kTag, "%s failed: %s", what, result.describe().c_str());
  failures_ = std::min(failures_ + 1, kBackoffSteps);
  resume_ = Deadline(std::max(failures_ * kBackoffStepMs, result.retry_after_ms));
}

void Telegram::step() {
  if (!adopt_token() || !resume_.passed()) return;
  if (unconfirmed_ || !outbox_.empty()) {
    flush_outbox();
    return confirm();
  }
  if (world_.media) return send_media();
  if (api_.connection.awaits_answer()) {
    if (std::optional<HttpResult> result = api_.collect_poll()) take(std::move(*result));
  } else if (const HttpFailure failure = api_.start_poll(offset_); failure != HttpFailure::None) {
    back_off("poll", {failure});
  }
}

void Telegram::wait(port::Signal& interrupt, int64_t limit_ms) {
  if (api_.connection.awaits_answer() && !is_busy()) {
    return api_.connection.wait(&interrupt, limit_ms);
  }
  const port::Watch watch{-1, false, &interrupt};
  const int64_t pause = std::min(limit_ms, api_.token.empty() ? kIdleMs : resume_.left_ms());
  if (pause > 0) port::wait_any(&watch, 1, pause);
}

void Telegram::take(HttpResult result) {
  if (!result.succeeded()) {
    back_off("poll", result);
    if (result.status == 409) explain_conflict(result);
    return;
  }
  const JsonDocument answer(result.body.view());
  result.body = Buffer();
  const Json update = *answer["result"].items().begin();
  if (!answer["result"].is_array() || (update.exists() && !update["update_id"].integer())) {
    return back_off("poll", {HttpFailure::BadAnswer});
  }
  failures_ = 0;
  if (update.exists()) handle(update);
}

void Telegram::explain_conflict(const HttpResult& result) {
  const bool is_webhook = has_every_word(result.body.view(), "webhook");
  if (std::exchange(is_webhook ? has_warned_of_webhook_ : has_warned_of_rival_, true)) return;
  if (is_webhook) log_error(kTag, "a webhook is set, so polling cannot work");
  send(world_.settings.owner_chat(), notice(is_webhook ? "webhook" : "rival"));
}

// Both chats get a service message, and either may come first.
void Telegram::follow_move(Json message) {
  const int64_t here = message["chat"]["id"].integer().value_or(0);
  const auto from = message["migrate_from_chat_id"].integer();
  const auto to = message["migrate_to_chat_id"].integer();
  if (from || to) note_move(world_.settings, from.value_or(here), to.value_or(here));
}

// Telegram also reports an edit when only a link's preview or a reaction has changed.
bool Telegram::is_known(std::string_view chat, std::string_view text) const {
  const auto rows = world_.history.recent(chat, kRowsCompared);
  return std::any_of(rows.begin(), rows.end(), [&](const JsonDocument& row) {
    return row["role"].text() == "user" && row["text"].text() == text;
  });
}

void Telegram::handle(Json update) {
  const int64_t id = *update["update_id"].integer();
  const bool is_edit = update["edited_message"].exists();
  const Json message = update[is_edit ? "edited_message" : "message"];
  follow_move(message);
  const std::string chat =
      own_id_of(world_.settings, std::to_string(message["chat"]["id"].integer().value_or(0)));
  const std::string_view addressee = addressee_of(text_of(message));
  if (!addressee.empty() && world_.settings.allows_chat(chat)) {
    // The next poll brings the update again.
    if (const auto asked = api_.learn_username(); !asked.succeeded())
      return back_off("getMe", asked);
  }
  const bool is_retry = counter_of(world_.settings.get("tgAttempt"), std::to_string(id)) > 0;
  if (!world_.settings.allows_chat(chat)) {
    log_warning(kTag, "ignored chat %s: not on the allow-list", chat.c_str());
  } else if (text_of(message).empty() && (is_edit || !message["voice"].exists())) {
    log_info(kTag, "ignored a message without text");
  } else if (!addressee.empty() && lowercase(addressee) != lowercase(api_.username)) {
    log_info(kTag, "ignored a command for another bot");
  } else if (is_edit && !is_retry && is_known(chat, text_of(message))) {
    log_info(kTag, "ignored an edit that changed no text");
  } else {
    answer(id, chat, message, is_edit);
  }
  unconfirmed_ = id;
  confirm();
}

void Telegram::confirm() {
  if (!outbox_.empty() || !unconfirmed_) return;
  offset_ = *std::exchange(unconfirmed_, std::nullopt) + 1;
  keep_progress("tgOffset", bot_of(api_.token) + ":" + std::to_string(offset_));
}

// The server learns of progress only from the next poll, and a reset can come before that.
void Telegram::keep_progress(std::string_view name, const std::string& value) {
  if (world_.options.telegram_progress_in_nvs) world_.settings.set(name, value);
}

Heard Telegram::hear(Json voice) {
  return hear_spooled(world_, api_.download(voice["file_id"].text(), world_.options));
}

void Telegram::answer(int64_t update_id, const std::string& chat, Json message, bool is_edit) {
  const std::string ref = std::to_string(update_id);
  const int64_t attempts = counter_of(world_.settings.get("tgAttempt"), ref);
  if (attempts > kTurnAttempts) return;
  api_.topics.erase(chat);
  // Outside a forum the same field numbers a chain of replies, to which nothing can be sent.
  if (message["is_topic_message"].boolean() == true) {
    api_.topics[chat] = message["message_thread_id"].integer().value_or(0);
  }
  keep_progress("tgAttempt", ref + ":" + std::to_string(attempts + 1));
  if (attempts == kTurnAttempts) {
    log_warning(kTag, "skipped update %s: the device reset during both attempts", ref.c_str());
    return send(chat, notice("skipped"));
  }
  std::string_view text = text_of(message);
  const Heard heard = !is_edit && message["voice"].exists() ? hear(message["voice"]) : Heard();
  Buffer spoken;
  if (!heard.words.empty()) {
    spoken << text << (text.empty() ? "" : "\n") << heard.words;
    if (spoken.ok()) text = spoken.view();
  }
  const Buffer context = context_of(message);
  const std::string space = space_of_chat(chat, world_.settings);
  const auto reply = [&](std::string_view words) { send(chat, words); };
  const std::string_view sender = chat[0] == '-' ? message["from"]["first_name"].text() : "";
  std::lock_guard guard(agent_.writer);
  agent_.run({"telegram", chat, space, text, ref, reply,
              is_edit ? Message::Kind::Edit : Message::Kind::New, sender, &context, heard.blob});
}

void Telegram::send(std::string_view chat, std::string_view text) {
  if (!adopt_token() || !world_.settings.allows_chat(chat)) return;
  outbox_chat_ = chat;
  outbox_ = Buffer(text);
  if (!outbox_.ok()) outbox_ = Buffer(notice("out_of_memory"));
  if (resume_.passed()) flush_outbox();
}

// What cannot be sent now stays for the next step, however long the outage lasts.
void Telegram::flush_outbox() {
  while (!outbox_.empty()) {
    const std::string_view part = first_part(outbox_.view());
    if (!trim(part).empty()) {
      const HttpResult result = api_.send_text(outbox_chat_, part);
      if (is_refusal(result)) {
        log_error(kTag, "reply refused: %s", result.describe().c_str());
        break;
      }
      if (!result.succeeded()) return back_off("send", result);
    }
    outbox_.drop_front(part.size());
  }
  outbox_ = Buffer();
}

// After the update is confirmed in NVS, so that a reset during a long upload repeats no turn.
void Telegram::send_media() {
  PendingMedia& media = *world_.media;
  std::string problem;
  if (media.filename.empty()) {
    Speech::Spoken spoken = world_.speech.synthesise(media.speech.view());
    problem = std::move(spoken.problem);
    media.file = std::move(spoken.file);
    media.filename = spoken.is_wav ? "reply.wav" : "reply.mp3";
    if (spoken.is_wav) media.kind = "document";
  }
  if (problem.empty()) {
    const HttpResult result = api_.send_media(media);
    const bool may_pass = !result.succeeded() && !is_refusal(result);
    if (may_pass && ++media.attempts < kMediaAttempts) return back_off("upload", result);
    if (!result.succeeded()) problem = result.describe();
  }
  const PendingMedia done = *std::exchange(world_.media, std::nullopt);
  if (!done.speech.empty()) port::flash().remove(Spool::kOutgoing);
  if (problem.empty()) return;
  log_error(kTag, "%s not sent: %s", done.filename.c_str(), problem.c_str());
  // Failed speech needs no notice, because the written reply has gone out.
  if (done.speech.empty()) send(done.chat, std::string(notice("file_not_sent")) + " " + problem);
}

}  // namespace nimbus
