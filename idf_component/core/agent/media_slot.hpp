// The one picture, file or piece of speech that waits to go out on Telegram.
#pragma once

#include <optional>
#include <string>

#include "net/http_client.hpp"

namespace nimbus {

struct PendingMedia {
  std::string chat;
  // voice, audio, photo or document.
  std::string_view kind;
  // Either a file, or a text to be spoken when its turn comes.
  std::string filename = "";
  StoredFile file = {};
  Buffer speech = Buffer();
  int attempts = 0;
};

// For the turn task only.
using MediaSlot = std::optional<PendingMedia>;

}  // namespace nimbus
