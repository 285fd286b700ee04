#include "store/fact_store.hpp"

#include <algorithm>
#include <mutex>

#include "store/one_writer.hpp"
#include "util/log.hpp"

namespace nimbus {
namespace {

// Outdated lines that the journal may hold beyond one for each fact. Rewriting that seldom keeps
// the average cost of a change independent of the store's size.
constexpr size_t kSpareLines = 64;

}  // namespace

FactStore::FactStore(Journal journal, std::optional<Journal> spill, const Options& options)
    : journal_(std::move(journal)), spill_(std::move(spill)), options_(options) {}

bool FactStore::replay(const Journal& journal) {
  bool complete = true;
  const auto replay_line = [&](Json record, size_t, size_t) {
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
  return journal.read(replay_line) && complete;
}

void FactStore::load() {
  // A store that is only partly loaded must never be written back over its file.
  durable_ = is_loaded_ = journal_.open() && replay(journal_);
  read_only_ = !durable_ && journal_.size() > 0;
  if (spill_ && spill_->size() > 0) {
    spilling_ = true;
    read_only_ |= !(spill_->open() && replay(*spill_));
  }
  // A card that is too full for a new file still leaves the spill.
  if (!durable_ && !read_only_ && spill_) spilling_ = spill_->open();
  durable_ = !read_only_ && (durable_ || spilling_);
  if (durable_) return;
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

// Replaying a line twice does no harm, so a power cut may fall anywhere in this.
bool FactStore::drain_spill() {
  bool copied = journal_.open();
  const auto copy_line = [&](Json record, size_t, size_t) {
    Buffer line;
    JsonWriter(line).copy(record);
    return copied = journal_.append(line).has_value();
  };
  if (!copied || !spill_->read(copy_line) || !copied) return false;
  // A card that was out during the boot holds facts that the next rewrite would drop.
  is_loaded_ = is_loaded_ || replay(journal_);
  spilling_ = !(is_loaded_ && spill_->remove());
  return !spilling_;
}

bool FactStore::append(const Buffer& records) {
  if ((!spilling_ || drain_spill()) && journal_.append(records)) return true;
  if (!spill_ || !records.ok() || !spill_->open()) return false;
  spilling_ = true;
  return spill_->append(records).has_value();
}

bool FactStore::rewrite(const std::function<void(FactState&)>& change) {
  assert_only_writer();
  if (read_only_ || (spilling_ && !drain_spill())) return false;
  const bool saved = !durable_ || journal_.rewrite([&](size_t index, JsonWriter& out) {
    if (index == facts_.size()) return false;
    FactState state = facts_[index].state;
    change(state);
    facts_[index].write_record(out, state);
    return true;
  });
  if (saved) journal_lines_ = facts_.size();
  return saved;
}

bool FactStore::compact() {
  return rewrite([](FactState&) {});
}

bool FactStore::change_all(const std::function<void(FactState&)>& change) {
  if (!rewrite(change)) return false;
  std::lock_guard guard(lock_);
  for (Fact& fact : facts_) change(fact.state);
  return true;
}

bool FactStore::commit(const Buffer& records, size_t lines, const std::function<void()>& apply) {
  assert_only_writer();
  const bool appends = durable_ && options_.atomic_saves;
  if (read_only_ || (appends && !append(records))) return false;
  apply();
  if (!appends) return compact();
  journal_lines_ += lines;
  if (journal_lines_ > 2 * facts_.size() + kSpareLines && !spilling_) compact();
  return true;
}

bool FactStore::put(Fact fact, std::optional<int64_t> displaced) {
  if (!fact.ok()) return false;
  Buffer record;
  JsonWriter out(record);
  fact.write_record(out, fact.state);
  if (displaced) JsonWriter(record << "\n").object().integer("erase", *displaced).end_object();
  return commit(record, displaced ? 2 : 1, [&] {
    if (displaced) forget(*displaced);
    remember(std::move(fact));
  });
}

bool FactStore::erase(const std::vector<int64_t>& ids) {
  Buffer records;
  for (const int64_t id : ids) {
    JsonWriter(records << (records.empty() ? "" : "\n")).object().integer("erase", id).end_object();
  }
  // From the back, which moves the least.
  return ids.empty() || commit(records, ids.size(), [&] {
           std::for_each(ids.rbegin(), ids.rend(), [this](int64_t id) { forget(id); });
         });
}

size_t FactStore::size() const {
  std::lock_guard guard(lock_);
  return facts_.size();
}

size_t FactStore::count(const Filter& filter) const {
  std::lock_guard guard(lock_);
  return std::count_if(facts_.begin(), facts_.end(), filter);
}

std::vector<int64_t> FactStore::ids_where(const Filter& filter) const {
  std::vector<int64_t> ids;
  for_each([&](const Fact& fact) {
    if (filter(fact)) ids.push_back(fact.id);
  });
  return ids;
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

std::vector<FactStore::Hit> FactStore::search(const Filter& filter, VectorView query,
                                              size_t limit) const {
  std::vector<Hit> best;
  best.reserve(limit + 1);
  const auto closer = [](const Hit& a, const Hit& b) { return a.similarity > b.similarity; };
  for_each([&](const Fact& fact) {
    if (!filter(fact)) return;
    const Hit hit{fact.id, cosine(query, fact.vector())};
    best.insert(std::upper_bound(best.begin(), best.end(), hit, closer), hit);
    if (best.size() > limit) best.pop_back();
  });
  return best;
}

}  // namespace nimbus
