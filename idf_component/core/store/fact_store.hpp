// Facts in PSRAM, backed by a journal in which a later line for an id replaces an earlier one.
// The turn task alone changes it, and only once the change is stored; any task may read it.
#pragma once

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

  FactStore(port::Volume& volume, std::string path, const Options& options);

  // With no file the store works from RAM; with one that it cannot read it refuses changes.
  void load();
  bool is_durable() const { return durable_; }

  // Adds the fact, or replaces the one with its id.
  bool put(Fact fact);
  bool erase(int64_t id);

  int64_t next_id() const { return next_id_; }
  size_t size() const;
  size_t count_in(std::string_view space) const;
  std::optional<Fact> find(int64_t id) const;
  // In order of id, under the store's lock.
  void for_each(const std::function<void(const Fact&)>& visit) const;
  // The most similar first, the older of two equals first.
  std::vector<Hit> search(std::string_view space, VectorView query, size_t limit) const;

 private:
  size_t position_of(int64_t id) const;
  void remember(Fact fact);
  void forget(int64_t id);
  bool commit(const Buffer& record, const std::function<void()>& apply);
  bool rewrite();

  Journal journal_;
  const Options& options_;
  mutable port::Mutex lock_;
  std::vector<Fact> facts_;
  int64_t next_id_ = 1;
  size_t journal_lines_ = 0;
  bool durable_ = false;
  bool read_only_ = false;
};

}  // namespace nimbus
