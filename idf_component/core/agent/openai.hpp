// OpenAI's Responses and embeddings endpoints.
#pragma once

#include <string>
#include <string_view>

#include "net/http_client.hpp"
#include "store/settings.hpp"

namespace nimbus {

struct ProviderAnswer {
  bool ok() const { return problem.empty(); }

  // In words, and never quoting the provider, whose errors can quote the key.
  std::string problem;
  Buffer content;
  int64_t input_tokens = 0;
  int64_t output_tokens = 0;
};

class OpenAi {
 public:
  explicit OpenAi(const Settings& settings) : settings_(settings) {}

  bool has_key() const { return !settings_.get("oaiKey").empty(); }
  // The content is the text of an `orch_turn`.
  ProviderAnswer ask_for_turn(const Buffer& instructions, const Buffer& input);
  // The content is a quantised vector.
  ProviderAnswer embed(std::string_view text);

 private:
  const Settings& settings_;
  TlsArbiter arbiter_;
};

}  // namespace nimbus
