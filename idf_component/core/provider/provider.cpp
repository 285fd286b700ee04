#include "provider/provider.hpp"

#include <algorithm>

#include "provider/anthropic.hpp"
#include "provider/custom.hpp"
#include "provider/deltas.hpp"
#include "provider/openai.hpp"
#include "store/fact.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr int64_t kRetryPauseMs = 1000;
// The next provider is quicker than a longer wait.
constexpr int64_t kRetryPauseMaxMs = 20000;
// The endpoint takes 8192 tokens, and no token is shorter than a byte.
constexpr size_t kEmbedInputMax = 8000;

const Wire* wire_of(std::string_view host) {
  for (const Wire* wire : {&kOpenAi, &kAnthropic, &kCustom}) {
    if (wire->host == host) return wire;
  }
  return nullptr;
}

bool is_worth_retrying(const HttpResult& result) {
  if (result.failure == HttpFailure::None) return result.status == 429 || result.status >= 500;
  return result.failure == HttpFailure::BadAnswer;
}

HttpRequest request_for(const Wire& wire, std::string_view model, const Question& question,
                        bool is_plain) {
  return HttpRequest::json(std::string(wire.path), [&](JsonWriter& out) {
    if (!question.instructions.ok() || !question.input.ok()) out.fail();
    wire.write(out.text("model", model), question, is_plain);
    if (question.listening) out.boolean("stream", true);
  });
}

}  // namespace

ProviderAnswer read_answer(const HttpResult& result,
                           const std::function<ProviderAnswer(Json)>& read) {
  if (result.failure == HttpFailure::OutOfMemory) return ProviderAnswer::out_of_memory();
  if (!result.succeeded()) return ProviderAnswer::failure(result.describe());
  const JsonDocument response(result.body.view());
  return response.out_of_memory() ? ProviderAnswer::out_of_memory() : read(response.root());
}

std::vector<std::string> Provider::hosts(std::string_view first, std::string_view priority) const {
  std::vector<std::string> found;
  for (std::string_view rest : {first, priority}) {
    while (!rest.empty()) {
      const std::string_view host = trim(take_until(rest, ','));
      const bool is_new = std::find(found.begin(), found.end(), host) == found.end();
      if (is_new && wire_of(host) && settings_.is_set_up(host)) found.emplace_back(host);
    }
  }
  return found;
}

std::vector<std::string> Provider::turn_hosts() const {
  return hosts(settings_.get("orchHost"), settings_.get("provPrio"));
}

HttpResult Provider::fetch(std::string_view host, const HttpRequest& request, Deadline deadline) {
  return arbiter_.fetch(settings_.service(host), request, deadline);
}

HttpResult Provider::fetch_patiently(const std::string& host, const HttpRequest& request,
                                     Deadline deadline) {
  HttpResult result = fetch(host, request, deadline);
  const int64_t pause = std::max(kRetryPauseMs, result.retry_after_ms);
  // A sink cannot give back what it has taken.
  if (request.sink && result.status / 100 == 2) return result;
  if (!is_worth_retrying(result) || pause > kRetryPauseMaxMs || pause >= deadline.left_ms()) {
    return result;
  }
  log_warning(host.c_str(), "%s, trying once more", result.describe().c_str());
  port::sleep_ms(pause);
  return fetch(host, request, deadline);
}

ProviderAnswer Provider::ask_whole(const Wire& wire, std::string_view model,
                                   const Question& question) {
  const std::string host(wire.host);
  const Deadline until = deadline();
  HttpResult result = fetch_patiently(host, request_for(wire, model, question, false), until);
  if (result.status == 400 && wire.has_plain_form && question.form == Question::Form::Turn) {
    log_warning(host.c_str(), "HTTP 400, asking more plainly");
    result = fetch(host, request_for(wire, model, question, true), until);
  }
  return read_answer(result, wire.read);
}

ProviderAnswer Provider::ask_in_pieces(const Wire& wire, std::string_view model,
                                       const Question& question) {
  Deltas deltas(wire, *question.listening);
  HttpRequest request = request_for(wire, model, question, false);
  request.sink = [&](std::string_view bytes) { return deltas.take(bytes); };
  request.cancellation = &question.listening->cancellation;
  const HttpResult result = fetch_patiently(std::string(wire.host), request, deadline());
  if (result.failure == HttpFailure::Cancelled || result.failure == HttpFailure::OutOfMemory) {
    return ProviderAnswer::verdict(result.describe());
  }
  return deltas.finish(result.succeeded() ? "" : result.describe());
}

ProviderAnswer Provider::ask_host(const std::string& host, std::string model,
                                  const Question& question) {
  const Wire& wire = *wire_of(host);
  if (model.empty()) model = settings_.of_host(host, "Model");
  ProviderAnswer answer =
      question.listening ? ask_in_pieces(wire, model, question) : ask_whole(wire, model, question);
  if (answer.ok() && !answer.has_content && (answer.calls.empty() || !question.uses_tools())) {
    answer = ProviderAnswer::failure("no text in the answer");
  }
  if (&wire == &kCustom && question.form == Question::Form::Turn && answer.has_content) {
    answer.take_text(without_fence(answer.content.view()));
  }
  answer.host = host;
  answer.model = std::move(model);
  return answer;
}

ProviderAnswer Provider::ask_unless_off(const std::string& host, const std::string& model,
                                        const Question& question) {
  if (!breakers_.allows(host)) {
    ProviderAnswer answer = ProviderAnswer::failure(Breakers::kSwitchedOff);
    answer.host = host;
    return answer;
  }
  ProviderAnswer answer = ask_host(host, model, question);
  // A caller's own choices must not switch a provider off for everyone.
  const bool is_as_set = model.empty() && !question.temperature;
  if (answer.ok() || (is_as_set && !answer.is_verdict)) breakers_.note(host, answer.problem);
  return answer;
}

ProviderAnswer Provider::ask(const Question& question) {
  ProviderAnswer answer = ProviderAnswer::failure("no API key");
  const std::string first = question.host + "," + settings_.get("orchHost");
  for (const std::string& host : hosts(first, settings_.get("provPrio"))) {
    const bool is_first = answer.host.empty();
    if (!is_first) {
      log_warning("provider", "%s: %s, failing over to %s", answer.host.c_str(),
                  answer.problem.c_str(), host.c_str());
    }
    answer = ask_unless_off(host, is_first ? question.model : "", question);
    if (answer.ok() || answer.is_verdict) break;
  }
  return answer;
}

ProviderAnswer Provider::embed(const EmbeddingConfig& config, std::string_view text,
                               Deadline deadline) {
  if (!can_embed()) return ProviderAnswer::failure("no API key");
  if (!breakers_.allows("embeddings")) return ProviderAnswer::failure(Breakers::kSwitchedOff);
  const HttpRequest request = HttpRequest::json("/v1/embeddings", [&](JsonWriter& out) {
    out.text("model", config.model).text("input", cap_utf8(text, kEmbedInputMax));
    out.integer("dimensions", config.dimensions).text("encoding_format", "float");
  });
  // A second slot saves each embedding its handshake, and keeps one more session resident for that.
  const HttpResult result =
      options_.tls_slots < 2 ? fetch("openai", request, deadline)
                             : second_slot_.fetch(settings_.service("openai"), request, deadline);
  ProviderAnswer vector = read_answer(result, [&](Json response) {
    ProviderAnswer answer;
    answer.content = quantise((*response["data"].items().begin())["embedding"]);
    if (!answer.content.ok()) return ProviderAnswer::out_of_memory();
    if (int64_t(answer.content.size()) == config.dimensions) return answer;
    return ProviderAnswer::failure("wrong embedding size");
  });
  if (!vector.is_verdict) breakers_.note("embeddings", vector.problem);
  return vector;
}

}  // namespace nimbus
