// The Bot API's methods, over the one connection that Telegram keeps.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "agent/media_slot.hpp"
#include "store/options.hpp"
#include "store/settings.hpp"

namespace nimbus {

class BotApi {
 public:
  explicit BotApi(Settings& settings) : settings_(settings) {}

  // The answer is collected through `connection`. Any other method abandons it.
  HttpFailure start_poll(int64_t offset);
  // The poll's answer, filtered, or nothing while it is still due.
  std::optional<HttpResult> collect_poll();
  // Asks Telegram once, and keeps the name in `username`.
  HttpResult learn_username();
  HttpResult send_text(std::string_view chat, std::string_view text);
  HttpResult send_media(const PendingMedia& media);
  // Into the incoming spool. Logs why it failed.
  std::optional<StoredFile> download(std::string_view file_id, const Options& options);

  std::string token, username;
  // For each forum, the topic in which the bot was last spoken to.
  std::map<std::string, int64_t, std::less<>> topics;
  HttpConnection connection;

 private:
  std::string path_of(std::string_view method) const;
  HttpResult fetch(const HttpRequest& request, int64_t timeout_ms);

  // Sends again if the chat turns out to have moved, or the topic to be gone.
  HttpResult send_to(std::string_view chat,
                     const std::function<HttpResult(const std::string& id, int64_t topic)>& send);

  Settings& settings_;
  Buffer polled_;
};

}  // namespace nimbus
