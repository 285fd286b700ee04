#include "provider/adapters.hpp"

#include "provider/anthropic.hpp"
#include "provider/errors.hpp"
#include "provider/openai.hpp"
#include "store/blobs.hpp"
#include "util/assets.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

using State = Progress::State;

constexpr int64_t kRequestTimeoutMs = 20000;
constexpr size_t kIdMax = 128;
constexpr std::string_view kAgentsBeta = "anthropic-beta: managed-agents-2026-04-01\r\n";
constexpr const char* kNewestEvents =
    "/events?order=desc&limit=4&types%5B%5D=agent.message&types%5B%5D=session.status_idle"
    "&types%5B%5D=session.status_terminated";

// The content is the id, which will go into paths.
ProviderAnswer read_id(Json response) {
  const std::string_view id = response["id"].text();
  if (id.size() > kIdMax || !is_url_safe(id)) return ProviderAnswer::failure("no usable id");
  ProviderAnswer answer;
  answer.take_text(id);
  return answer;
}

ProviderAnswer create(Provider& provider, const std::string& host, const HttpRequest& request) {
  return read_answer(provider.fetch_patiently(host, request, Deadline(kRequestTimeoutMs)), read_id);
}

Progress started(ProviderAnswer id) {
  if (!id.ok()) return {State::Unknown, std::move(id)};
  return {State::Running, {}, std::string(id.content.view())};
}

// `read` gives an answer without problem or content while the job runs.
Progress polled(const HttpResult& result, const std::function<ProviderAnswer(Json)>& read) {
  if (result.status == 404) {
    return {State::Finished, ProviderAnswer::failure("the provider no longer knows it")};
  }
  // A result that is too large fails at once, because polling again cannot help.
  if (result.failure == HttpFailure::TooLarge) return {State::Finished, read_answer(result, read)};
  bool was_read = false;
  ProviderAnswer answer = read_answer(result, [&](Json response) {
    was_read = response.is_object();
    return was_read ? read(response) : ProviderAnswer::failure("unreadable answer");
  });
  if (!was_read || answer.problem == ProviderAnswer::out_of_memory().problem) {
    return {State::Unknown, std::move(answer)};
  }
  const bool is_running = answer.ok() && !answer.has_content;
  return {is_running ? State::Running : State::Finished, std::move(answer)};
}

Progress start_openai(Provider& provider, Settings&, const std::string& model,
                      const Buffer& brief) {
  const auto write = [&](JsonWriter& out) {
    out.text("model", model).text("instructions", prompt_text("sub_agent"));
    out.text("input", brief.view()).boolean("background", true).boolean("store", true);
    out.key("tools").raw(R"([{"type":"web_search"}])");
  };
  return started(create(provider, "openai", HttpRequest::json("/v1/responses", write)));
}

Progress poll_openai(Provider& provider, const std::string& remote) {
  const HttpRequest request{"GET", "/v1/responses/" + remote};
  return polled(provider.fetch("openai", request, Deadline(kRequestTimeoutMs)), [](Json response) {
    if (is_one_of(response["status"].text(), {"queued", "in_progress"})) return ProviderAnswer();
    ProviderAnswer answer = kOpenAi.read(response);
    if (answer.ok() && !answer.has_content) return ProviderAnswer::failure("no text in the answer");
    return answer;
  });
}

void cancel_openai(Provider& provider, const std::string& remote) {
  provider.fetch("openai", {"POST", "/v1/responses/" + remote + "/cancel"},
                 Deadline(kRequestTimeoutMs));
}

HttpRequest beta(HttpRequest request) {
  request.headers = kAgentsBeta;
  return request;
}

// Made once and kept in NVS, with what it was made for.
ProviderAnswer kept_id(Provider& provider, Settings& settings, std::string_view setting,
                       const std::string& purpose, const char* path,
                       const std::function<void(JsonWriter&)>& write) {
  const std::string stored = settings.get(setting);
  std::string_view rest = stored;
  const std::string_view id = take_until(rest, ' ');
  ProviderAnswer answer;
  if (rest == purpose) {
    answer.take_text(id);
  } else if (answer = create(provider, "anthropic", beta(HttpRequest::json(path, write)));
             answer.ok()) {
    settings.set(setting, std::string(answer.content.view()) + " " + purpose);
  }
  return answer;
}

ProviderAnswer open_session(Provider& provider, Settings& settings, const std::string& model,
                            const Buffer& brief) {
  // No two of an account's environments may share a name, be they of one device or of two.
  const auto write_environment = [&](JsonWriter& out) {
    const std::string own =
        settings.get("webTok") + std::to_string(settings.take_number("nextEnvironment"));
    out.text("name", "nimbus-" + sha1_hex(own).substr(0, 12));
  };
  ProviderAnswer environment = kept_id(provider, settings, "antEnvironment", "nimbus",
                                       "/v1/environments", write_environment);
  if (!environment.ok()) return environment;
  const auto write_agent = [&](JsonWriter& out) {
    out.text("name", "nimbus").text("model", model).text("system", prompt_text("sub_agent"));
    out.key("tools").raw(R"([{"type":"agent_toolset_20260401"}])");
  };
  ProviderAnswer agent = kept_id(provider, settings, "antAgent", model, "/v1/agents", write_agent);
  if (!agent.ok()) return agent;
  const auto write_session = [&](JsonWriter& out) {
    out.text("agent", agent.content.view()).text("environment_id", environment.content.view());
    out.key("initial_events").array().object().text("type", "user.message").key("content").array();
    out.object().text("type", "text").text("text", brief.view()).end_object();
    out.end_array().end_object().end_array();
  };
  return create(provider, "anthropic", beta(HttpRequest::json("/v1/sessions", write_session)));
}

Progress start_anthropic(Provider& provider, Settings& settings, const std::string& model,
                         const Buffer& brief) {
  ProviderAnswer session = open_session(provider, settings, model, brief);
  // The environment was made, but its answer was lost, so the retry met its own name.
  if (gist_of(session.problem) == "HTTP 409") {
    session = open_session(provider, settings, model, brief);
  }
  // The kept ids belong to another account, or were deleted.
  if (gist_of(session.problem) == "HTTP 404" && settings.set("antEnvironment", "") &&
      settings.set("antAgent", "")) {
    session = open_session(provider, settings, model, brief);
  }
  return started(std::move(session));
}

ProviderAnswer read_events(Json response) {
  const Json newest = *response["data"].items().begin();
  if (!starts_with(newest["type"].text(), "session.")) return {};
  if (newest["stop_reason"]["type"].text() != "end_turn") {
    return ProviderAnswer::failure("incomplete answer");
  }
  for (const Json event : response["data"].items()) {
    if (event["type"].text() != "agent.message") continue;
    const Buffer text = text_of_blocks(event["content"]);
    if (!text.ok()) return ProviderAnswer::out_of_memory();
    ProviderAnswer answer;
    answer.take_text(text.view());
    return answer;
  }
  return ProviderAnswer::failure("no text in the answer");
}

Progress poll_anthropic(Provider& provider, const std::string& remote) {
  const HttpRequest request = beta({"GET", "/v1/sessions/" + remote + kNewestEvents});
  Progress progress =
      polled(provider.fetch("anthropic", request, Deadline(kRequestTimeoutMs)), read_events);
  if (progress.answer.has_content) {
    // If this request for the token count fails, the result is still delivered.
    const HttpResult session = provider.fetch("anthropic", beta({"GET", "/v1/sessions/" + remote}),
                                              Deadline(kRequestTimeoutMs));
    progress.answer.take_usage(JsonDocument(session.body.view())["usage"], "input_tokens",
                               "output_tokens");
  }
  return progress;
}

void cancel_anthropic(Provider& provider, const std::string& remote) {
  const auto write = [](JsonWriter& out) {
    out.key("events").raw(R"([{"type":"user.interrupt"}])");
  };
  provider.fetch("anthropic", beta(HttpRequest::json("/v1/sessions/" + remote + "/events", write)),
                 Deadline(kRequestTimeoutMs));
}

Progress start_custom(Provider& provider, Settings&, const std::string& model,
                      const Buffer& brief) {
  const Buffer instructions(prompt_text("sub_agent"));
  ProviderAnswer answer =
      provider.ask_host("custom", model, {Question::Form::Text, instructions, brief});
  const bool has_run = answer.ok() || answer.is_verdict;
  return {has_run ? State::Finished : State::Unknown, std::move(answer)};
}

Progress poll_custom(Provider&, const std::string&) {
  return {State::Finished, ProviderAnswer::failure("the provider no longer knows it")};
}

}  // namespace

const Adapter& Adapter::of(std::string_view host) {
  static constexpr Adapter kAdapters[] = {
      {start_openai, poll_openai, cancel_openai},
      {start_anthropic, poll_anthropic, cancel_anthropic},
      {start_custom, poll_custom, [](Provider&, const std::string&) {}}};
  return kAdapters[host == "openai" ? 0 : host == "anthropic" ? 1 : 2];
}

}  // namespace nimbus
