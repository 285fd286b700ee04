#include "agent/openai.hpp"

#include "store/fact.hpp"
#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr int64_t kRetryPauseMs = 1000;
// The endpoint takes 8192 tokens, and no token is shorter than a byte.
constexpr size_t kEmbedInputMax = 8000;

ProviderAnswer failed(std::string problem) { return {std::move(problem), {}}; }

ProviderAnswer with_content(Buffer content) {
  if (!content.ok()) return failed(describe(HttpFailure::OutOfMemory));
  return {"", std::move(content)};
}

bool is_worth_retrying(const HttpResult& result) {
  if (result.failure == HttpFailure::None) return result.status == 429 || result.status >= 500;
  return result.failure == HttpFailure::BadAnswer;
}

// Reasoning items and commentary can come first, so the answer is the last text.
ProviderAnswer read_text(const JsonDocument& response) {
  if (response.out_of_memory()) return failed(describe(HttpFailure::OutOfMemory));
  if (response["status"].text() != "completed") return failed("incomplete answer");
  Json last;
  for (const Json item : response["output"].items()) {
    if (item["type"].text() != "message") continue;
    for (const Json part : item["content"].items()) last = part;
  }
  if (last["type"].text() == "refusal") return failed("the model refused");
  if (!last["text"].is_string()) return failed("no text in the answer");
  ProviderAnswer answer = with_content(Buffer(last["text"].text()));
  answer.input_tokens = response["usage"]["input_tokens"].integer().value_or(0);
  answer.output_tokens = response["usage"]["output_tokens"].integer().value_or(0);
  return answer;
}

}  // namespace

ProviderAnswer OpenAi::ask_for_turn(const Buffer& instructions, const Buffer& input) {
  return ask(instructions, input, asset("turn_schema.json"));
}

ProviderAnswer OpenAi::ask_for_text(const Buffer& instructions, const Buffer& input) {
  return ask(instructions, input, "");
}

ProviderAnswer OpenAi::ask(const Buffer& instructions, const Buffer& input,
                           std::string_view schema_json) {
  Buffer body;
  JsonWriter out(body);
  if (!instructions.ok() || !input.ok()) body.fail();
  out.object().text("model", settings_.get("oaiModel")).text("instructions", instructions.view());
  out.text("input", input.view()).boolean("store", false);
  if (!schema_json.empty()) {
    const JsonDocument schema(schema_json);
    if (schema.out_of_memory()) body.fail();
    out.key("text").object().key("format").object().text("type", "json_schema");
    out.text("name", "orch_turn").boolean("strict", true);
    out.key("schema").copy(schema.root()).end_object().end_object();
  }
  out.end_object();
  const Deadline deadline(options_.provider_timeout_s * 1000);
  HttpResult result = arbiter_.fetch(settings_.openai(), "/v1/responses", body, deadline);
  if (is_worth_retrying(result) && deadline.left_ms() > kRetryPauseMs) {
    log_warning("openai", "%s, trying once more", result.describe().c_str());
    port::sleep_ms(kRetryPauseMs);
    result = arbiter_.fetch(settings_.openai(), "/v1/responses", body, deadline);
  }
  if (!result.succeeded()) return failed(result.describe());
  return read_text(JsonDocument(result.body.view()));
}

// A second slot saves each embedding its handshake, and keeps one more session resident for that.
HttpResult OpenAi::fetch_embedding(const Buffer& body, Deadline deadline) {
  constexpr std::string_view kPath = "/v1/embeddings";
  if (options_.tls_slots < 2) return arbiter_.fetch(settings_.openai(), kPath, body, deadline);
  const HttpFailure failure = second_slot_.post(settings_.openai(), kPath, body, deadline);
  return failure == HttpFailure::None ? second_slot_.finish() : HttpResult{failure, 0, {}};
}

ProviderAnswer OpenAi::embed(const EmbeddingConfig& config, std::string_view text,
                             Deadline deadline) {
  if (!has_key()) return failed("no API key");
  const int64_t dimensions = config.dimensions;
  Buffer body;
  JsonWriter out(body);
  out.object().text("model", config.model);
  out.text("input", cap_utf8(text, kEmbedInputMax)).integer("dimensions", dimensions);
  out.text("encoding_format", "float").end_object();
  const HttpResult result = fetch_embedding(body, deadline);
  if (!result.succeeded()) return failed(result.describe());
  const JsonDocument response(result.body.view());
  if (response.out_of_memory()) return failed(describe(HttpFailure::OutOfMemory));
  const Json first = *response["data"].items().begin();
  ProviderAnswer answer = with_content(quantise(first["embedding"]));
  if (answer.ok() && int64_t(answer.content.size()) != dimensions)
    return failed("wrong embedding size");
  return answer;
}

}  // namespace nimbus
