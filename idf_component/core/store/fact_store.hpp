// Facts in PSRAM, backed by a journal in which a later line for an id replaces an earlier one.
// The turn task alone changes it, and only once the change is stored; any task may read it.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "store/fact.hpp"
#include "store/journal.hpp"

namespace nimbus {

class FactStore {
 public:
  struct Hit {
    int64_t id;
    double similarity;
  };
  using Filter = std::function<bool(const Fact&)>;

  // Changes that `journal` does not take go to `spill`, and move over when it takes them again.
  FactStore(Journal journal, std::optional<Journal> spill, const Options& options);

  // With no file the store works from RAM; with one that it cannot read it refuses changes.
  void load();
  bool is_loaded() const { return is_loaded_; }
  bool is_durable() const { return durable_; }
  bool is_spilling() const { return spilling_; }

  // Adds the fact, or replaces the one with its id.
  // One write stores the fact and erases the one that it displaces, so both happen or neither.
  bool put(Fact fact, std::optional<int64_t> displaced = std::nullopt);
  bool erase(const std::vector<int64_t>& ids);
  // Lets `change` alter every fact's state, and stores them all. Nothing changes on failure.
  bool change_all(const std::function<void(FactState&)>& change);
  // Rewrites the journal, which also removes the text of erased facts from it.
  bool compact();

  int64_t next_id() const { return next_id_; }
  size_t size() const;
  size_t stored_bytes() const { return journal_.size(); }
  size_t count(const Filter& filter) const;
  std::vector<int64_t> ids_where(const Filter& filter) const;
  std::optional<Fact> find(int64_t id) const;
  // In order of id, under the store's lock.
  void for_each(const std::function<void(const Fact&)>& visit) const;
  // The most similar first, the older of two equals first.
  std::vector<Hit> search(const Filter& filter, VectorView query, size_t limit) const;

 private:
  size_t position_of(int64_t id) const;
  bool replay(const Journal& journal);
  void remember(Fact fact);
  void forget(int64_t id);
  bool append(const Buffer& records);
  bool commit(const Buffer& records, size_t lines, const std::function<void()>& apply);
  bool rewrite(const std::function<void(FactState&)>& change);
  bool drain_spill();

  Journal journal_;
  std::optional<Journal> spill_;
  const Options& options_;
  mutable port::Mutex lock_;
  std::vector<Fact> facts_;
  int64_t next_id_ = 1;
  size_t journal_lines_ = 0;
  bool is_loaded_ = false;
  bool durable_ = false;
  bool read_only_ = false;
  std::atomic<bool> spilling_{false};
};

}  // namespace nimbus
