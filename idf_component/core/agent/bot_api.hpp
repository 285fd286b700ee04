// The Bot API's methods, over the one connection that Telegram keeps.
#pragma once

#include <string>
#include <string_view>

#include "agent/media_slot.hpp"
#include "store/options.hpp"
#include "store/settings.hpp"

namespace nimbus {

class BotApi {
 public:
  explicit BotApi(const Settings& settings) : settings_(settings) {}

  // The answer is collected through `connection`. Any other method abandons it.
  HttpFailure start_poll(int64_t offset);
  HttpResult send_text(std::string_view chat, std::string_view text);
  HttpResult send_media(const PendingMedia& media);
  // Into the incoming spool. Logs why it failed.
  std::optional<StoredFile> download(std::string_view file_id, const Options& options);

  std::string token;
  HttpConnection connection;

 private:
  std::string path_of(std::string_view method) const;
  HttpResult fetch(const HttpRequest& request, int64_t timeout_ms);

  const Settings& settings_;
};

}  // namespace nimbus
