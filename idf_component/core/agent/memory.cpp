#include "agent/memory.hpp"

#include <algorithm>
#include <cmath>

#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr double kDuplicateDistance = 0.05;
constexpr size_t kFlashCapacity = 400;
constexpr const char* kCannotStore = "it could not be stored";

}  // namespace

Memory::Memory(port::Volume* card, const Options& options, const Settings& settings,
               const Calendar& calendar, OpenAi& provider)
    : facts(card ? *card : port::flash(), card ? "/mem/vectors.jsonl" : "/data/vectors.jsonl",
            options),
      on_card_(card != nullptr),
      settings_(settings),
      calendar_(calendar),
      provider_(provider) {}

size_t Memory::capacity() const {
  const size_t configured = MemoryConfig::load(settings_).max_vectors;
  return on_card_ ? configured : std::min(configured, kFlashCapacity);
}

Memory::Written Memory::reinforce(int64_t id, const FactState& repeated) {
  std::optional<Fact> known = facts.find(id);
  if (!known) return {kCannotStore};
  FactState& state = known->state;
  if (repeated.importance > state.importance || (repeated.permanent && !state.permanent)) {
    state.importance = std::max(state.importance, repeated.importance);
    state.permanent |= repeated.permanent;
    if (!facts.put(std::move(*known))) return {kCannotStore};
  }
  return {"", id, true};
}

// The owner may displace anyone's facts, and others only their own.
std::optional<int64_t> Memory::weakest_for(std::string_view space) const {
  std::optional<int64_t> weakest;
  double lowest = 2;
  facts.for_each([&](const Fact& fact) {
    if (space != kOwnerSpace && fact.space() != space) return;
    if (fact.state.permanent || fact.state.creator || fact.state.importance >= lowest) return;
    weakest = fact.id;
    lowest = fact.state.importance;
  });
  return weakest;
}

Memory::Written Memory::write(std::string_view space, std::string_view source,
                              std::string_view content, FactState state) {
  content = cap_utf8(content, Fact::kContentMax);
  const ProviderAnswer vector = provider_.embed(content);
  if (!vector.ok()) return {"embedding failed: " + vector.problem};
  const auto nearest = facts.search(space, vector.content.view(), 1);
  if (!nearest.empty() && 1 - nearest[0].similarity < kDuplicateDistance) {
    return reinforce(nearest[0].id, state);
  }
  const bool is_full = facts.size() >= capacity();
  const auto displaced = is_full ? weakest_for(space) : std::nullopt;
  if (is_full && !displaced) return {"memory is full"};
  state.created = calendar_.now().value_or(0);
  const int64_t id = facts.next_id();
  if (!facts.put({id, space, source, content, vector.content.view(), state})) return {kCannotStore};
  if (displaced) facts.erase(*displaced);
  return {"", id, false};
}

Memory::Found Memory::search(std::string_view space, std::string_view query, size_t limit) {
  if (facts.count_in(space) == 0) return {};
  const ProviderAnswer vector = provider_.embed(query);
  if (!vector.ok()) return {"embedding failed: " + vector.problem, {}};
  auto hits = facts.search(space, vector.content.view(), limit);
  const double threshold = MemoryConfig::load(settings_).relevance_threshold;
  while (!hits.empty() && hits.back().similarity < threshold) hits.pop_back();
  return {"", std::move(hits)};
}

std::vector<Buffer> Memory::bullets(const std::vector<FactStore::Hit>& hits) const {
  std::vector<Buffer> lines;
  for (const FactStore::Hit& hit : hits) {
    const std::optional<Fact> fact = facts.find(hit.id);
    if (!fact) continue;
    Buffer& line = lines.emplace_back();
    line << "- [" << int64_t(std::floor(fact->state.importance * 100 + 0.5)) << "%] ";
    append_one_line(line, fact->content());
  }
  return lines;
}

}  // namespace nimbus
