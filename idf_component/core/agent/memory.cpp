#include "agent/memory.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "limits.hpp"
#include "util/text.hpp"

namespace nimbus {
namespace {

constexpr size_t kFlashCapacity = limits::flash_facts;
constexpr size_t kCardEpisodes = 2000;
constexpr int64_t kFarId = 1000000;
constexpr double kRestoredImportance = 0.5;
constexpr const char* kCannotStore = "it could not be stored";

// The store of a device without a card is also where one with a card spills, so facts from a time
// without it move to the card by themselves.
FactStore live_store(port::Volume* card, const Options& options) {
  Journal on_flash(port::flash(), "/data/vectors.jsonl", options);
  if (!card) return {std::move(on_flash), std::nullopt, options};
  return {Journal(*card, "/mem/vectors.jsonl", options), std::move(on_flash), options};
}

}  // namespace

std::string space_of_chat(std::string_view chat, const Settings& settings) {
  return chat == settings.owner_chat() ? std::string(kOwnerSpace) : "chat" + std::string(chat);
}

Memory::Memory(port::Volume* card, const Options& options, Settings& settings,
               const Calendar& calendar, Provider& provider)
    : facts(live_store(card, options)),
      episodes(Journal(card ? *card : port::flash(),
                       card ? "/mem/chat/index.jsonl" : "/data/chat/index.jsonl", options),
               std::nullopt, options),
      settings_(settings),
      calendar_(calendar),
      provider_(provider) {
  if (card) archive.emplace(Journal(*card, "/mem/archive.jsonl", options), std::nullopt, options);
}

void Memory::load() {
  facts.load();
  if (archive) archive->load();
  if (episodes.stored_bytes() > 0) episodes.load();
}

void Memory::index_episode(Fact entry) {
  // Only now, so that a device that never chats this way creates no file for it.
  if (!episodes.is_durable() && episodes.size() == 0) episodes.load();
  may_have_stale_vectors |= entry.embedding().empty();
  if (!episodes.put(std::move(entry))) return;
  if (episodes.size() <= (archive ? kCardEpisodes : kFlashCapacity)) return;
  size_t taken = 0;
  episodes.erase(episodes.ids_where([&](const Fact&) { return taken++ == 0; }));
}

size_t Memory::capacity() const {
  const size_t configured = MemoryConfig::load(settings_).max_vectors;
  return archive ? configured : std::min(configured, kFlashCapacity);
}

FactStore::Filter Memory::searchable(std::string_view space) const {
  return [space, label = EmbeddingConfig::load(settings_).label()](const Fact& fact) {
    return (space == kEverySpace || fact.space() == space) && fact.embedding() == label;
  };
}

Memory::Progress Memory::reembed_progress() const {
  const FactStore::Filter is_current = searchable(kEverySpace);
  return {facts.count(is_current) + (archive ? archive->count(is_current) : 0),
          facts.size() + (archive ? archive->size() : 0)};
}

std::string Memory::reembed_problem() const {
  std::lock_guard guard(problem_lock_);
  return reembed_problem_;
}

void Memory::set_reembed_problem(std::string_view problem) {
  std::lock_guard guard(problem_lock_);
  reembed_problem_ = problem;
}

// The counter is in NVS, so that ids stay apart between the card and a time without it.
int64_t Memory::take_id() {
  // Without that counter, nothing says which ids a card that could not be read has used.
  const bool is_blind = archive && !facts.is_loaded() && settings_.get("nextFact").empty();
  return settings_.take_number(
      "nextFact", std::max({facts.next_id(), archive ? archive->next_id() : 0, is_blind * kFarId}));
}

Memory::Written Memory::reinforce(int64_t id, const Draft& draft) {
  const std::optional<Fact> known = facts.find(id);
  if (!known) return {kCannotStore};
  const FactState& repeated = draft.state;
  FactState state = known->state;
  const std::string_view metadata = draft.metadata.empty() ? known->metadata() : draft.metadata;
  if (repeated.importance > state.importance || repeated.permanent > state.permanent ||
      repeated.creator > state.creator || (repeated.type && repeated.type != state.type) ||
      metadata != known->metadata()) {
    if (repeated.type) state.type = repeated.type;
    state.importance = std::max(state.importance, repeated.importance);
    state.permanent |= repeated.permanent;
    state.creator |= repeated.creator;
    if (!facts.put({id, known->space(), known->source(), known->embedding(), known->content(),
                    known->vector(), state, metadata})) {
      return {kCannotStore};
    }
  }
  return {"", id, true};
}

// The owner may displace anyone's facts, and others only their own.
std::optional<int64_t> Memory::weakest_for(std::string_view space) const {
  std::optional<int64_t> weakest;
  double lowest = 2;
  facts.for_each([&](const Fact& fact) {
    if (space != kOwnerSpace && fact.space() != space) return;
    if (fact.state.is_protected() || fact.state.importance >= lowest) return;
    weakest = fact.id;
    lowest = fact.state.importance;
  });
  return weakest;
}

std::string Memory::admit(Fact fact) {
  const bool is_full = facts.size() >= capacity() && !facts.find(fact.id);
  const auto displaced = is_full ? weakest_for(fact.space()) : std::nullopt;
  if (is_full && !displaced) return "memory is full";
  fact.state.created = calendar_.now().value_or(0);
  return facts.put(std::move(fact), displaced) ? "" : kCannotStore;
}

Memory::Written Memory::write(const Draft& draft, Deadline deadline) {
  const std::string_view content = cap_utf8(draft.content, Fact::kContentMax);
  const EmbeddingConfig config = EmbeddingConfig::load(settings_);
  const ProviderAnswer vector = provider_.embed(config, content, deadline);
  if (!vector.ok()) return {"embedding failed: " + vector.problem};
  const auto nearest = facts.search(searchable(draft.space), vector.content.view(), 1);
  if (!draft.replaces && !nearest.empty() && 1 - nearest[0].similarity < kDuplicateDistance) {
    return reinforce(nearest[0].id, draft);
  }
  const int64_t id = draft.replaces ? *draft.replaces : take_id();
  return {admit({id, draft.space, draft.source, config.label(), content, vector.content.view(),
                 draft.state, draft.metadata}),
          id};
}

Memory::Found Memory::search(const FactStore& store, std::string_view space, std::string_view query,
                             size_t limit, Deadline deadline) {
  const FactStore::Filter filter = searchable(space);
  if (store.count(filter) == 0) return {};
  const ProviderAnswer vector = provider_.embed(EmbeddingConfig::load(settings_), query, deadline);
  if (!vector.ok()) return {"embedding failed: " + vector.problem, {}};
  auto hits = store.search(filter, vector.content.view(), limit);
  const double threshold = MemoryConfig::load(settings_).relevance_threshold;
  while (!hits.empty() && hits.back().similarity < threshold) hits.pop_back();
  return {"", std::move(hits)};
}

bool Memory::set_permanent(int64_t id, bool permanent) {
  std::optional<Fact> fact = facts.find(id);
  if (!fact) return false;
  // Its lifetime starts again, or an old fact would expire the moment it is unpinned.
  if (fact->state.permanent && !permanent) fact->state.created = calendar_.now().value_or(0);
  fact->state.permanent = permanent;
  return facts.put(std::move(*fact));
}

std::string Memory::restore(int64_t id) {
  std::optional<Fact> fact = archive->find(id);
  if (!fact) return kCannotStore;
  fact->state.importance = std::max(fact->state.importance, kRestoredImportance);
  std::string problem = admit(std::move(*fact));
  if (problem.empty()) archive->erase({id});
  return problem;
}

std::optional<size_t> Memory::remove_duplicates() {
  const auto rank = [](const Fact& fact) {
    return std::tuple(fact.state.is_protected(), fact.state.importance, -fact.id);
  };
  size_t removed = 0;
  for (const int64_t id : facts.ids_where(searchable(kEverySpace))) {
    // Comparing all pairs takes long enough to starve the idle task.
    port::sleep_ms(1);
    const std::optional<Fact> fact = facts.find(id);
    if (!fact) continue;
    const FactStore::Filter comparable = searchable(fact->space());
    const auto is_better = [&](const Fact& other) {
      return rank(other) > rank(*fact) && comparable(other);
    };
    const auto twin = facts.search(is_better, fact->vector(), 1);
    if (twin.empty() || 1 - twin[0].similarity >= kDuplicateDistance) continue;
    if (!facts.erase({id})) return std::nullopt;
    ++removed;
  }
  return removed;
}

std::vector<Buffer> bullets(const FactStore& store, const std::vector<FactStore::Hit>& hits,
                            bool with_ids) {
  std::vector<Buffer> lines;
  for (const FactStore::Hit& hit : hits) {
    const std::optional<Fact> fact = store.find(hit.id);
    if (!fact) continue;
    Buffer& line = lines.emplace_back();
    line << "- [" << int64_t(std::floor(fact->state.importance * 100 + 0.5)) << "%] ";
    append_one_line(line, fact->content());
    if (with_ids) line << " (" << fact_name(hit.id) << ")";
  }
  return lines;
}

}  // namespace nimbus
