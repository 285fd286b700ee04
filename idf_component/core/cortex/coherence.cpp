#include "cortex/coherence.hpp"

#include <algorithm>

#include "util/assets.hpp"
#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr double kOverlapDistance = 0.15;
// Kept small, because each fact is compared with the whole store.
constexpr size_t kFactsPerTick = 20;
constexpr double kObservationImportance = 0.4;
constexpr int64_t kObservationTtlHours = 96;

// Both texts are kept, the older first, so that no model is trusted to choose.
std::string merged_text(std::string_view older, std::string_view newer) {
  if (newer.find(older) != newer.npos) return std::string(newer);
  if (older.find(newer) != older.npos) return std::string(older);
  return std::string(older).append("; ").append(newer);
}

// False when it should be tried again.
bool merge(World& world, const Fact& older, const Fact& newer) {
  const std::string text = merged_text(older.content(), newer.content());
  if (text.size() > Fact::kContentMax) return true;
  // A fact has room for only one object.
  const std::string_view metadata = newer.metadata().empty() ? older.metadata() : newer.metadata();
  if (!older.metadata().empty() && older.metadata() != metadata) return true;
  FactState state = newer.state;
  state.importance = std::max(state.importance, older.state.importance);
  const bool is_lasting =
      state.ttl_hours == FactState::kNoExpiry || older.state.ttl_hours == FactState::kNoExpiry;
  state.ttl_hours =
      is_lasting ? FactState::kNoExpiry : std::max(state.ttl_hours, older.state.ttl_hours);
  // In this order a power cut leaves a pair that the next pass finishes.
  const Memory::Draft draft{newer.space(), "cortex", text, state, newer.id, metadata};
  if (!world.memory.write(draft, Deadline(Provider::kEmbedTimeoutMs)).problem.empty() ||
      !world.memory.facts.erase({older.id})) {
    return false;
  }
  log_info("cortex", "merged %s into %s", fact_name(older.id).c_str(), fact_name(newer.id).c_str());
  world.signals.emit("memory_merged", fact_name(newer.id));
  return true;
}

bool may_merge(const Fact& fact) {
  return !fact.state.is_protected() && fact.state.type_name() != "observation";
}

}  // namespace

int64_t consolidate(World& world, int64_t checked_id) {
  const FactStore& facts = world.memory.facts;
  size_t taken = 0;
  const auto is_next = [&](const Fact& fact) {
    return fact.id > checked_id && taken++ < kFactsPerTick;
  };
  for (const int64_t id : facts.ids_where(is_next)) {
    const std::optional<Fact> newer = facts.find(id);
    if (!newer) break;
    const FactStore::Filter comparable = world.memory.searchable(newer->space());
    const auto is_partner = [&](const Fact& other) {
      return other.id < id && other.state.type == newer->state.type && may_merge(other) &&
             comparable(other);
    };
    const bool is_candidate = may_merge(*newer) && comparable(*newer);
    const auto nearest =
        is_candidate ? facts.search(is_partner, newer->vector(), 1) : std::vector<FactStore::Hit>();
    if (!nearest.empty() && 1 - nearest[0].similarity < kOverlapDistance) {
      const std::optional<Fact> older = facts.find(nearest[0].id);
      return older && merge(world, *older, *newer) ? id : checked_id;
    }
    checked_id = id;
  }
  return checked_id;
}

void observe(World& world) {
  const auto signal = world.signals.repeated();
  if (!signal) return;
  const std::string text =
      std::string(notice("observed_" + std::string(signal->kind))) + " " + signal->subject;
  FactState state;
  state.importance = kObservationImportance;
  state.ttl_hours = kObservationTtlHours;
  state.set_type("observation");
  const Memory::Written written =
      world.memory.write({kOwnerSpace, "cortex", text, state}, Deadline(Provider::kEmbedTimeoutMs));
  if (!starts_with(written.problem, "embedding failed")) world.signals.mark_observed(*signal);
}

}  // namespace nimbus
