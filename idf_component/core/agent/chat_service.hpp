// Plain chat for HTTP clients: no tools and no turn contract, but the session's last exchanges and
// similar earlier ones as context. Nothing of it enters the facts.
#pragma once

#include "agent/world.hpp"

namespace nimbus {

struct ChatRequest {
  std::string_view session, message, model;
  std::optional<double> temperature;
  // Only for a streamed answer.
  const Listening* listening = nullptr;
};

struct ChatAnswer {
  // 200, or why there is no answer.
  int status;
  ProviderAnswer answer;
  bool is_stored = false;
};

// On the turn task only.
ChatAnswer chat(World& world, const ChatRequest& request);

}  // namespace nimbus
