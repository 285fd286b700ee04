// Asks the providers in the owner's order. Each gets one deadline, within which it is asked again
// after a passing error, and without what it has refused; then the next takes over.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "health/breakers.hpp"
#include "net/http_client.hpp"
#include "provider/wire.hpp"
#include "store/embedding_config.hpp"
#include "store/options.hpp"

namespace nimbus {

class Provider {
 public:
  static constexpr int64_t kEmbedTimeoutMs = 20000;

  Provider(const Settings& settings, const Options& options, Breakers& breakers)
      : settings_(settings), options_(options), breakers_(breakers) {}

  // Those of `first` and `priority` that are set up, each once.
  std::vector<std::string> hosts(std::string_view first, std::string_view priority) const;
  std::vector<std::string> turn_hosts() const;
  bool has_key() const { return !turn_hosts().empty(); }
  // The host that has a model of that name, as far as the name tells; otherwise "".
  std::string host_with(std::string_view model) const;
  bool can_embed() const { return settings_.is_set_up(EmbeddingConfig::load(settings_).host); }
  int64_t timeout_s() const;
  Deadline deadline() const { return Deadline(timeout_s() * 1000); }

  ProviderAnswer ask(const Question& question);
  // Without failover. An empty `model` is the host's setting.
  ProviderAnswer ask_host(const std::string& host, std::string model, const Question& question);
  // The content is a quantised vector. With 0 dimensions it has the size that the host gives it.
  ProviderAnswer embed(const EmbeddingConfig& config, std::string_view text, Deadline deadline);

  HttpResult fetch(std::string_view host, const HttpRequest& request, Deadline deadline);
  // As fetch(), with one retry after a temporary error.
  HttpResult fetch_patiently(const std::string& host, const HttpRequest& request,
                             Deadline deadline);

 private:
  // What a host's model has refused.
  struct Refusals {
    std::string model;
    bool force = false, temperature = false;
  };

  HttpResult explained(std::string_view host, HttpResult result) const;
  ProviderAnswer ask_once(const Wire& wire, const Question& question, const Refusals& refusals,
                          Deadline until, bool is_patient);
  ProviderAnswer ask_unless_off(const std::string& host, const std::string& model,
                                const Question& question);

  const Settings& settings_;
  const Options& options_;
  Breakers& breakers_;
  TlsArbiter arbiter_;
  HttpConnection second_slot_;
  // By base URL, for the model that last refused something there.
  std::map<std::string, Refusals> refusals_;
};

// Reads a result with `read`, or says why it cannot be read.
ProviderAnswer read_answer(const HttpResult& result,
                           const std::function<ProviderAnswer(Json)>& read);

}  // namespace nimbus
