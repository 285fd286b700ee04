#include "agent/upkeep.hpp"

#include <algorithm>
#include <utility>

#include "util/log.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr const char* kTag = "upkeep";
constexpr double kImportanceFloor = 0.01;
constexpr double kForgottenBelow = 0.05;
constexpr size_t kArchiveMax = 5000;
constexpr int64_t kReembedPauseMs = 60000;

bool has_expired(const FactState& state, int64_t now) {
  if (state.is_protected()) return false;
  const bool ages = state.ttl_hours != FactState::kNoExpiry && state.created != 0;
  return state.importance < kForgottenBelow ||
         (ages && now - state.created > state.ttl_hours * 3600.0);
}

}  // namespace

bool Upkeep::step() {
  // The clock may be set again while this works.
  for (std::optional<int64_t> now; (now = world_.calendar.now()) && *now / 3600 != checked_hour_;) {
    checked_hour_ = *now / 3600;
    world_.look_at_storage();
    keep_schedule(*now);
  }
  return reembed_one();
}

void Upkeep::keep_schedule(int64_t now) {
  FactStore& facts = world_.memory.facts;
  // A fact from before the clock was set starts its life now, not in 1970.
  if (facts.count([](const Fact& fact) { return fact.state.created == 0; })) {
    facts.change_all(
        [&](FactState& state) { state.created = state.created ? state.created : now; });
  }
  const int64_t today = now / 86400;
  const auto last_day = parse_integer(world_.settings.get("upkeepDay"));
  // Stored first: a power cut may cost a day's decay, but never doubles it.
  if (last_day != today && world_.settings.set("upkeepDay", std::to_string(today)) && last_day &&
      *last_day < today) {
    const double factor = MemoryConfig::load(world_.settings).decay_factor;
    if (factor < 1 && facts.count([](const Fact& fact) { return !fact.state.permanent; })) {
      facts.change_all([&](FactState& state) {
        if (!state.permanent)
          state.importance =
              round_importance(std::max(state.importance * factor, kImportanceFloor));
      });
    }
    if (const size_t moved = world_.history.archive_old(now)) {
      log_info(kTag, "archived %u day files", unsigned(moved));
    }
  }
  expire(now);
}

void Upkeep::expire(int64_t now) {
  Memory& memory = world_.memory;
  auto expired =
      memory.facts.ids_where([&](const Fact& fact) { return has_expired(fact.state, now); });
  if (memory.archive) {
    // A fact that the archive does not take stays where it is.
    const auto stays = [&](int64_t id) {
      std::optional<Fact> fact = memory.facts.find(id);
      return !fact || !memory.archive->is_durable() || !memory.archive->put(std::move(*fact));
    };
    expired.erase(std::find_if(expired.begin(), expired.end(), stays), expired.end());
  }
  if (expired.empty() || !memory.facts.erase(expired)) return;
  log_info(kTag, "%s %u expired facts", memory.archive ? "archived" : "deleted",
           unsigned(expired.size()));
  if (memory.archive && memory.archive->size() > kArchiveMax) {
    auto oldest = memory.archive->ids_where([](const Fact&) { return true; });
    oldest.resize(oldest.size() - kArchiveMax);
    memory.archive->erase(oldest);
  }
}

// Each fact's own label says whether it is done, so a reset loses no progress.
bool Upkeep::reembed_one() {
  const EmbeddingConfig config = EmbeddingConfig::load(world_.settings);
  const std::string label = config.label();
  if (std::exchange(world_.memory.may_have_stale_vectors, false)) {
    settled_label_.clear();
    resume_reembedding_ = Deadline(kReembedPauseMs);
  }
  if (label == settled_label_ || !resume_reembedding_.passed()) return false;
  settled_label_.clear();
  Memory& memory = world_.memory;
  for (FactStore* store :
       {&memory.facts, memory.archive ? &*memory.archive : nullptr, &memory.episodes}) {
    if (!store) continue;
    const auto stale =
        store->ids_where([&](const Fact& fact) { return fact.embedding() != label; });
    if (stale.empty()) continue;
    const std::optional<Fact> old = store->find(stale[0]);
    const ProviderAnswer vector =
        old ? world_.provider.embed(config, old->content(), Deadline(Provider::kEmbedTimeoutMs))
            : ProviderAnswer::out_of_memory();
    if (vector.ok() && store->put({old->id, old->space(), old->source(), label, old->content(),
                                   vector.content.view(), old->state, old->metadata()})) {
      memory.set_reembed_problem("");
      return true;
    }
    memory.set_reembed_problem(vector.ok() ? "cannot store" : vector.problem);
    log_warning(kTag, "re-embedding paused: %s", memory.reembed_problem().c_str());
    resume_reembedding_ = Deadline(kReembedPauseMs);
    return false;
  }
  settled_label_ = label;
  return false;
}

}  // namespace nimbus
