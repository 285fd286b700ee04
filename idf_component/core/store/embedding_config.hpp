// Which model makes the vectors, and how long they are. Each fact carries the label of the
// configuration that made its vector, so vectors of two kinds are never compared.
#pragma once

#include <string>

#include "store/settings.hpp"

namespace nimbus {

struct EmbeddingConfig {
  static constexpr int64_t kDimensionsMin = 16;
  static constexpr int64_t kDimensionsMax = 1536;

  static EmbeddingConfig load(const Settings& settings);
  // One NVS key, so that a power cut cannot mix two configurations.
  bool save(Settings& settings) const { return settings.set("embedding", label()); }
  std::string label() const { return std::to_string(dimensions) + "/" + model; }

  std::string model;
  int64_t dimensions;
};

}  // namespace nimbus
