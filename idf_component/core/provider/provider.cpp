#include "provider/provider.hpp"

#include <algorithm>
#include <utility>

#include "provider/anthropic.hpp"
#include "provider/custom.hpp"
#include "provider/deltas.hpp"
#include "provider/errors.hpp"
#include "provider/loose_turn.hpp"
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
  if (result.failure != HttpFailure::None) return result.failure == HttpFailure::BadAnswer;
  return (result.status == 429 && !is_lasting(result)) || result.status >= 500;
}

std::string_view maker_of(std::string_view model) {
  // Ollama's names have a tag, as in gpt-oss:20b.
  if (!starts_with(model, "ft:") && model.find(':') != model.npos) return "custom";
  if (starts_with(model, "claude-")) return "anthropic";
  const bool is_o_series =
      model.size() > 1 && model[0] == 'o' && model[1] >= '0' && model[1] <= '9';
  return is_o_series || starts_with(model, "gpt-") || starts_with(model, "ft:") ? "openai"
                                                                                : "custom";
}

}  // namespace

ProviderAnswer read_answer(const HttpResult& result,
                           const std::function<ProviderAnswer(Json)>& read) {
  if (result.failure == HttpFailure::OutOfMemory) return ProviderAnswer::out_of_memory();
  if (!result.succeeded()) {
    ProviderAnswer answer = ProviderAnswer::failure(result.describe());
    answer.is_lasting = is_lasting(result);
    return answer;
  }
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

std::string Provider::host_with(std::string_view model) const {
  std::string found;
  for (const std::string& host : model.empty() ? std::vector<std::string>() : turn_hosts()) {
    if (settings_.of_host(host, "Model") == model) return host;
    if (host == maker_of(model)) found = host;
  }
  return found;
}

int64_t Provider::timeout_s() const {
  const bool is_set = !settings_.get("provTimeout").empty();
  return is_set ? settings_.number("provTimeout") : options_.provider_timeout_s;
}

HttpResult Provider::explained(std::string_view host, HttpResult result) const {
  if (result.status >= 400)
    result.cause = cause_in(result.body.view(), settings_.of_host(host, "Key"));
  return result;
}

HttpResult Provider::fetch(std::string_view host, const HttpRequest& request, Deadline deadline) {
  return explained(host, arbiter_.fetch(settings_.service(host), request, deadline));
}

HttpResult Provider::fetch_patiently(const std::string& host, const HttpRequest& request,
                                     Deadline deadline) {
  HttpResult result = fetch(host, request, deadline);
  const int64_t pause = std::max(kRetryPauseMs, result.retry_after_ms);
  // A stream that has begun is not retried, because its pieces have been passed on.
  if (request.sink && result.status / 100 == 2) return result;
  if (!is_worth_retrying(result) || pause > kRetryPauseMaxMs || pause >= deadline.left_ms()) {
    return result;
  }
  log_warning(host.c_str(), "%s, trying once more", result.describe().c_str());
  port::sleep_ms(pause);
  return fetch(host, request, deadline);
}

ProviderAnswer Provider::ask_once(const Wire& wire, const Question& question,
                                  const Refusals& refusals, Deadline until, bool is_patient) {
  HttpRequest request = HttpRequest::json(std::string(wire.path), [&](JsonWriter& out) {
    if (!question.instructions.ok() || !question.input.ok()) out.fail();
    wire.write(out.text("model", refusals.model), question, refusals.force);
    if (question.temperature && !refusals.temperature) {
      out.number("temperature", std::min(*question.temperature, wire.highest_temperature));
    }
    if (question.listening) out.boolean("stream", true);
  });
  std::optional<Deltas> deltas;
  if (question.listening) {
    deltas.emplace(wire, *question.listening);
    request.sink = [&](std::string_view bytes) { return deltas->take(bytes); };
    request.cancellation = &question.listening->cancellation;
  }
  const std::string host(wire.host);
  const HttpResult result =
      is_patient ? fetch_patiently(host, request, until) : fetch(host, request, until);
  if (!deltas) return read_answer(result, wire.read);
  if (result.failure == HttpFailure::Cancelled || result.failure == HttpFailure::OutOfMemory) {
    return ProviderAnswer::verdict(result.describe());
  }
  return deltas->finish(result.succeeded() ? "" : result.describe());
}

ProviderAnswer Provider::ask_host(const std::string& host, std::string model,
                                  const Question& question) {
  const Wire& wire = *wire_of(host);
  const bool wants_turn = question.form == Question::Form::Turn;
  if (model.empty()) model = settings_.of_host(host, "Model");
  const std::string base = settings_.of_host(host, "Base");
  const auto known = refusals_.find(base);
  Refusals refusals =
      known != refusals_.end() && known->second.model == model ? known->second : Refusals{model};
  const Deadline until = deadline();
  ProviderAnswer answer = ask_once(wire, question, refusals, until, true);
  while (gist_of(answer.problem) == "HTTP 400") {
    if (question.temperature && has_every_word(answer.problem, "temperature") &&
        !std::exchange(refusals.temperature, true)) {
      log_warning(host.c_str(), "HTTP 400, asking without a temperature");
    } else if (wire.has_plain_form && wants_turn && !std::exchange(refusals.force, true)) {
      log_warning(host.c_str(), "HTTP 400, asking more plainly");
    } else {
      break;
    }
    answer = ask_once(wire, question, refusals, until, false);
  }
  if (answer.ok() && (refusals.force || refusals.temperature)) refusals_[base] = refusals;
  if (answer.ok() && !answer.has_content && (answer.calls.empty() || !question.uses_tools())) {
    answer = ProviderAnswer::failure("no text in the answer");
  }
  // A custom host may silently ignore the demand for JSON, and answer in prose.
  if (wants_turn && answer.has_content && (&wire == &kCustom || refusals.force)) {
    answer.content = turn_in(answer.content.view());
    if (!answer.content.ok()) answer = ProviderAnswer::out_of_memory();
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
  if (answer.ok() || (is_as_set && !answer.is_verdict)) {
    breakers_.note(host, std::string(gist_of(answer.problem)));
  }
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
    const bool were_lasting = is_first || answer.is_lasting;
    answer = ask_unless_off(host, is_first ? question.model : "", question);
    answer.is_lasting &= were_lasting || answer.is_verdict;
    if (answer.ok() || answer.is_verdict) break;
  }
  return answer;
}

ProviderAnswer Provider::embed(const EmbeddingConfig& config, std::string_view text,
                               Deadline deadline) {
  if (!settings_.is_set_up(config.host)) return ProviderAnswer::failure("no API key");
  if (!breakers_.allows("embeddings")) return ProviderAnswer::failure(Breakers::kSwitchedOff);
  const HttpRequest request = HttpRequest::json("/v1/embeddings", [&](JsonWriter& out) {
    out.text("model", config.model).text("input", cap_utf8(text, kEmbedInputMax));
    // Only OpenAI takes `dimensions`. Other hosts refuse or ignore it.
    if (config.host == "openai") out.integer("dimensions", config.dimensions);
    out.text("encoding_format", "float");
  });
  // A second slot saves each embedding its handshake, and keeps one more session resident for that.
  const HttpResult result =
      options_.tls_slots < 2
          ? fetch(config.host, request, deadline)
          : explained(config.host,
                      second_slot_.fetch(settings_.service(config.host), request, deadline));
  ProviderAnswer vector = read_answer(result, [&](Json response) {
    ProviderAnswer answer;
    answer.content = quantise((*response["data"].items().begin())["embedding"]);
    if (!answer.content.ok()) return ProviderAnswer::out_of_memory();
    const int64_t size = answer.content.size();
    if (config.dimensions ? size == config.dimensions : EmbeddingConfig::can_hold(size))
      return answer;
    return ProviderAnswer::failure("wrong embedding size");
  });
  if (!vector.is_verdict) breakers_.note("embeddings", std::string(gist_of(vector.problem)));
  return vector;
}

}  // namespace nimbus
