#include "store/embedding_config.hpp"

#include "util/text.hpp"

namespace nimbus {

EmbeddingConfig EmbeddingConfig::load(const Settings& settings) {
  const std::string label = settings.get("embedding");
  std::string_view rest = label;
  const int64_t dimensions = parse_integer(take_until(rest, '/')).value_or(0);
  return {std::string(rest), dimensions};
}

}  // namespace nimbus
