// How each provider runs a sub-agent. OpenAI and Anthropic keep it going by themselves, so it
// outlives a reset. A custom host answers in one call, for which the turn task waits.
#pragma once

#include <string>

#include "provider/provider.hpp"

namespace nimbus {

struct Progress {
  enum class State { Running, Finished, Unknown };

  State state;
  // Finished: the result, or why there is none. Unknown: why.
  ProviderAnswer answer = {};
  // From start(), while it runs.
  std::string remote = "";
};

struct Adapter {
  static const Adapter& of(std::string_view host);

  Progress (*start)(Provider& provider, Settings& settings, const std::string& model,
                    const Buffer& brief);
  Progress (*poll)(Provider& provider, const std::string& remote);
  void (*cancel)(Provider& provider, const std::string& remote);
};

}  // namespace nimbus
