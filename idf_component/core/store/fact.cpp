#include "store/fact.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "util/base64.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kLabelMax = 80;

}  // namespace

Buffer quantise(Json floats) {
  double largest = 0;
  for (const Json item : floats.items()) {
    largest = std::max(largest, std::fabs(item.number().value_or(0)));
  }
  Buffer vector;
  if (largest == 0) return vector;
  for (const Json item : floats.items()) {
    const double scaled = item.number().value_or(0) / largest * 127;
    if (char* out = vector.extend(1)) *out = static_cast<int8_t>(std::floor(scaled + 0.5));
  }
  return vector;
}

double cosine(VectorView left, VectorView right) {
  if (left.size() != right.size()) return 0;
  int32_t dot = 0, left_square = 0, right_square = 0;
  for (size_t at = 0; at < left.size(); ++at) {
    const int a = static_cast<int8_t>(left[at]), b = static_cast<int8_t>(right[at]);
    dot += a * b;
    left_square += a * a;
    right_square += b * b;
  }
  return dot == 0 ? 0 : dot / std::sqrt(double(left_square) * right_square);
}

double round_importance(double importance) { return std::floor(importance * 1e6 + 0.5) / 1e6; }

std::string fact_name(int64_t id) { return "m" + std::to_string(id); }

int64_t fact_id(std::string_view name) {
  return starts_with(name, "m") ? parse_integer(name.substr(1)).value_or(0) : 0;
}

bool FactState::set_type(std::string_view name) {
  const auto* found = std::find(std::begin(kTypes), std::end(kTypes), name);
  if (found != std::end(kTypes)) type = found - kTypes;
  return found != std::end(kTypes);
}

Fact::Fact(int64_t id, std::string_view space, std::string_view source, std::string_view embedding,
           std::string_view content, VectorView vector, FactState state, std::string_view metadata)
    : id(id), state(state) {
  space = cap_utf8(space, kLabelMax);
  source = cap_utf8(source, kLabelMax);
  embedding = cap_utf8(embedding, kLabelMax);
  content = cap_utf8(content, kContentMax);
  source_at_ = space.size();
  embedding_at_ = source_at_ + source.size();
  content_at_ = embedding_at_ + embedding.size();
  if (metadata.size() > kMetadataMax) metadata = "";
  metadata_at_ = content_at_ + content.size();
  vector_at_ = metadata_at_ + metadata.size();
  // One allocation of the exact size.
  block_.extend(vector_at_ + vector.size());
  block_.truncate(0);
  block_ << space << source << embedding << content << metadata << vector;
}

Fact Fact::from_record(Json record) {
  FactState state;
  state.importance = std::clamp(record["importance"].number().value_or(0.5), 0.0, 1.0);
  state.ttl_hours = record["ttl"].integer().value_or(state.ttl_hours);
  state.created = record["created"].integer().value_or(0);
  state.permanent = record["permanent"].boolean().value_or(false);
  state.creator = record["creator"].boolean().value_or(false);
  state.set_type(record["type"].text());
  return {record["id"].integer().value_or(0),
          record["space"].text(),
          record["source"].text(),
          record["embedding"].text(),
          record["content"].text(),
          from_base64(record["vector"].text()),
          state,
          record["metadata"].text()};
}

void Fact::write_record(JsonWriter& out, const FactState& with_state) const {
  out.object()
      .integer("id", id)
      .text("space", space())
      .text("source", source())
      .text("content", content())
      .number("importance", with_state.importance)
      .integer("ttl", with_state.ttl_hours)
      .integer("created", with_state.created)
      .boolean("permanent", with_state.permanent)
      .boolean("creator", with_state.creator)
      .text("embedding", embedding())
      .text("vector", to_base64(vector()));
  if (with_state.type) out.text("type", with_state.type_name());
  if (!metadata().empty()) out.text("metadata", metadata());
  out.end_object();
}

}  // namespace nimbus
