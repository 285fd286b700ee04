// OpenAI's Responses and embeddings endpoints.
#pragma once

#include <string>
#include <string_view>

#include "net/http_client.hpp"
#include "store/embedding_config.hpp"
#include "store/options.hpp"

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
  static constexpr int64_t kEmbedTimeoutMs = 20000;

  OpenAi(const Settings& settings, const Options& options)
      : settings_(settings), options_(options) {}

  bool has_key() const { return !settings_.get("oaiKey").empty(); }
  // The content is the text of an `orch_turn`.
  ProviderAnswer ask_for_turn(const Buffer& instructions, const Buffer& input);
  ProviderAnswer ask_for_text(const Buffer& instructions, const Buffer& input);
  // The content is a quantised vector.
  ProviderAnswer embed(const EmbeddingConfig& config, std::string_view text, Deadline deadline);

 private:
  // Without a schema the answer is plain text.
  ProviderAnswer ask(const Buffer& instructions, const Buffer& input, std::string_view schema_json);
  HttpResult fetch_embedding(const Buffer& body, Deadline deadline);

  const Settings& settings_;
  const Options& options_;
  TlsArbiter arbiter_;
  HttpConnection second_slot_;
};

}  // namespace nimbus
