// Which host and model make the vectors, and how long they are. Each fact carries the label of the
// configuration that made its vector, so vectors of two kinds are never compared.
#pragma once

#include <string>

#include "store/settings.hpp"

namespace nimbus {

struct EmbeddingConfig {
  static bool can_hold(int64_t dimensions) { return dimensions >= 16 && dimensions <= 4096; }
  static EmbeddingConfig of_label(std::string_view label);
  // In place of the default it is Mistral's, on a device that has a key only for that.
  static EmbeddingConfig load(const Settings& settings);
  // One NVS key, so that a power cut cannot mix two configurations.
  bool save(Settings& settings) const { return settings.set("embedding", label()); }
  // "256/model" for OpenAI, and otherwise "384/host model".
  std::string label() const;
  void write_members(JsonWriter& out) const;

  std::string model;
  int64_t dimensions;
  std::string host = "openai";
};

}  // namespace nimbus
