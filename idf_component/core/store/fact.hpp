// One long-term memory, and its line in a journal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "limits.hpp"
#include "util/buffer.hpp"
#include "util/json.hpp"

namespace nimbus {

// An embedding as one signed byte for each dimension.
using VectorView = std::string_view;

// Scales the largest component to 127. Cosine ignores scale, so this only adds precision.
Buffer quantise(Json floats);
double cosine(VectorView left, VectorView right);

// To six decimals, so that it reads back from a journal as it was.
double round_importance(double importance);
// "m12", and back. 0 is no fact's id.
std::string fact_name(int64_t id);
int64_t fact_id(std::string_view name);

// The parts of a fact that change after it is written.
struct FactState {
  static constexpr int64_t kNoExpiry = -1;
  static constexpr int64_t kDefaultTtlHours = 720;

  static constexpr std::string_view kTypes[] = {"fact", "identity", "decision",   "preference",
                                                "goal", "event",    "observation"};

  // False, with nothing changed, for an unknown name.
  bool set_type(std::string_view name);
  std::string_view type_name() const { return kTypes[type]; }
  // A protected fact neither expires nor is evicted.
  bool is_protected() const { return permanent || creator; }

  double importance = 0.5;
  int64_t ttl_hours = kDefaultTtlHours;
  // Seconds since 1970, or 0 when the date was unknown.
  int64_t created = 0;
  bool permanent = false;
  // Written by the owner in person, not by the agent.
  bool creator = false;
  uint8_t type = 0;
};

// Text and vector share one PSRAM block: as separate small strings, thousands of facts would
// drain the internal heap.
class Fact {
 public:
  static constexpr size_t kContentMax = limits::fact_content;
  static constexpr size_t kMetadataMax = 512;

  Fact(int64_t id, std::string_view space, std::string_view source, std::string_view embedding,
       std::string_view content, VectorView vector, FactState state,
       std::string_view metadata = "");
  static Fact from_record(Json record);
  Fact clone() const {
    return {id, space(), source(), embedding(), content(), vector(), state, metadata()};
  }
  void write_record(JsonWriter& out, const FactState& with_state) const;

  // False when memory ran out.
  bool ok() const { return block_.ok(); }
  std::string_view space() const { return part(0, source_at_); }
  std::string_view source() const { return part(source_at_, embedding_at_); }
  // The label of the configuration that made the vector.
  std::string_view embedding() const { return part(embedding_at_, content_at_); }
  std::string_view content() const { return part(content_at_, metadata_at_); }
  // A JSON object, or "".
  std::string_view metadata() const { return part(metadata_at_, vector_at_); }
  VectorView vector() const { return part(vector_at_, block_.size()); }

  int64_t id;
  FactState state;

 private:
  std::string_view part(size_t from, size_t to) const {
    return ok() ? block_.view().substr(from, to - from) : "";
  }

  Buffer block_;
  uint16_t source_at_, embedding_at_, content_at_, metadata_at_, vector_at_;
};

}  // namespace nimbus
