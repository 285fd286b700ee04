#include "store/embedding_config.hpp"

#include "util/text.hpp"

namespace nimbus {

EmbeddingConfig EmbeddingConfig::of_label(std::string_view label) {
  const int64_t dimensions = parse_integer(take_until(label, '/')).value_or(0);
  const std::string host(label.find(' ') == label.npos ? "openai" : take_until(label, ' '));
  return {std::string(label), dimensions, host};
}

EmbeddingConfig EmbeddingConfig::load(const Settings& settings) {
  const std::string label = settings.get("embedding");
  const bool needs_spare = label == settings.default_of("embedding") &&
                           !settings.is_set_up("openai") && settings.is_set_up("mistral");
  return of_label(needs_spare ? settings.default_of("embeddingSpare") : label);
}

std::string EmbeddingConfig::label() const {
  return std::to_string(dimensions) + "/" + (host == "openai" ? "" : host + " ") + model;
}

void EmbeddingConfig::write_members(JsonWriter& out) const {
  out.text("provider", host).text("model", model).integer("dims", dimensions);
}

}  // namespace nimbus
