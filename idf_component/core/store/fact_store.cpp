#include "store/fact_store.hpp"

#include <algorithm>
#include <mutex>

#include "util/log.hpp"

namespace nimbus {
namespace {

// Outdated lines that the journal may hold beyond one for each fact. Rewriting that seldom keeps
// the average cost of a change independent of the store's size.
constexpr size_t kSpareLines = 64;

}  // namespace

FactStore::FactStore(port::Volume& volume, std::string path, const Options& options)
    : journal_(volume, std::move(path), options), options_(options) {}

void FactStore::load() {
  bool complete = true;
  const auto replay = [&](Json record, size_t, size_t) {
    ++journal_lines_;
    if (const auto erased = record["erase"].integer()) {
      forget(*erased);
    } else if (record["id"].integer()) {
      Fact fact = Fact::from_record(record);
      complete = fact.ok();
      if (complete) remember(std::move(fact));
    }
    return complete;
  };
  // A store that is only partly loaded must never be written back over its file.
  durable_ = journal_.open() && journal_.read(replay) && complete;
  if (durable_) return;
  read_only_ = journal_.size() > 0;
  log_error("facts", "%s is unusable: new facts %s", journal_.path().c_str(),
            read_only_ ? "are refused" : "last until the next reset");
}

size_t FactStore::position_of(int64_t id) const {
  const auto before = [](const Fact& fact, int64_t wanted) { return fact.id < wanted; };
  return std::lower_bound(facts_.begin(), facts_.end(), id, before) - facts_.begin();
}

void FactStore::remember(Fact fact) {
  std::lock_guard guard(lock_);
  next_id_ = std::max(next_id_, fact.id + 1);
  const size_t at = position_of(fact.id);
  if (at < facts_.size() && facts_[at].id == fact.id) {
    facts_[at] = std::move(fact);
  } else {
    facts_.insert(facts_.begin() + at, std::move(fact));
  }
}

void FactStore::forget(int64_t id) {
  std::lock_guard guard(lock_);
  const size_t at = position_of(id);
  if (at < facts_.size() && facts_[at].id == id) facts_.erase(facts_.begin() + at);
}

bool FactStore::rewrite() {
  const bool saved = journal_.rewrite([this](size_t index, JsonWriter& out) {
    if (index < facts_.size()) facts_[index].write_record(out);
    return index < facts_.size();
  });
  if (saved) journal_lines_ = facts_.size();
  return saved;
}

bool FactStore::commit(const Buffer& record, const std::function<void()>& apply) {
  if (read_only_) return false;
  if (durable_ && options_.atomic_saves && !journal_.append(record)) return false;
  apply();
  if (!durable_) return true;
  if (!options_.atomic_saves) return rewrite();
  if (++journal_lines_ > 2 * facts_.size() + kSpareLines) rewrite();
  return true;
}

bool FactStore::put(Fact fact) {
  if (!fact.ok()) return false;
  Buffer record;
  JsonWriter out(record);
  fact.write_record(out);
  return commit(record, [&] { remember(std::move(fact)); });
}

bool FactStore::erase(int64_t id) {
  Buffer record;
  JsonWriter(record).object().integer("erase", id).end_object();
  return commit(record, [&] { forget(id); });
}

size_t FactStore::size() const {
  std::lock_guard guard(lock_);
  return facts_.size();
}

size_t FactStore::count_in(std::string_view space) const {
  size_t count = 0;
  for_each([&](const Fact& fact) { count += fact.space() == space; });
  return count;
}

std::optional<Fact> FactStore::find(int64_t id) const {
  std::lock_guard guard(lock_);
  const size_t at = position_of(id);
  if (at == facts_.size() || facts_[at].id != id) return std::nullopt;
  Fact copy = facts_[at].clone();
  if (!copy.ok()) return std::nullopt;
  return copy;
}

void FactStore::for_each(const std::function<void(const Fact&)>& visit) const {
  std::lock_guard guard(lock_);
  for (const Fact& fact : facts_) visit(fact);
}

std::vector<FactStore::Hit> FactStore::search(std::string_view space, VectorView query,
                                              size_t limit) const {
  std::vector<Hit> best;
  best.reserve(limit + 1);
  const auto closer = [](const Hit& a, const Hit& b) { return a.similarity > b.similarity; };
  for_each([&](const Fact& fact) {
    if (fact.space() != space) return;
    const Hit hit{fact.id, cosine(query, fact.vector())};
    best.insert(std::upper_bound(best.begin(), best.end(), hit, closer), hit);
    if (best.size() > limit) best.pop_back();
  });
  return best;
}

}  // namespace nimbus
