#include "store/memory_config.hpp"

#include <algorithm>

namespace nimbus {

MemoryConfig MemoryConfig::load(const Settings& settings) {
  MemoryConfig config;
  config.update(JsonDocument::required(settings.get("memcfg")).root());
  return config;
}

bool MemoryConfig::save(Settings& settings) const {
  Buffer text;
  JsonWriter out(text);
  write(out);
  return text.ok() && settings.set("memcfg", text.view());
}

int MemoryConfig::update(Json changes) {
  int taken = 0;
  const auto take = [&](auto& field, const char* name, double lowest, double highest) {
    const auto value = changes[name].number();
    if (!value) return;
    field = std::clamp(*value, lowest, highest);
    ++taken;
  };
  take(retrieval_count, "retrieval_count", 1, 100);
  take(relevance_threshold, "relevance_threshold", 0, 1);
  take(decay_factor, "decay_factor", 0.5, 1);
  take(max_context_bytes, "max_context_bytes", 0, 65536);
  take(max_vectors, "max_vectors", 1, 5000);
  if (max_context_bytes) max_context_bytes = std::max<size_t>(max_context_bytes, 4096);
  return taken;
}

void MemoryConfig::write(JsonWriter& out) const {
  out.object()
      .integer("retrieval_count", retrieval_count)
      .number("relevance_threshold", relevance_threshold)
      .number("decay_factor", decay_factor)
      .integer("max_context_bytes", max_context_bytes)
      .integer("max_vectors", max_vectors)
      .end_object();
}

}  // namespace nimbus
