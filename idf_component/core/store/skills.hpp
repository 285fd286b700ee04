// Reusable instructions for sub-agents, on the card. One that the agent wrote is inert until the
// owner approves it.
#pragma once

#include "store/shelf.hpp"
#include "util/json.hpp"

namespace nimbus {

struct Skill {
  static constexpr size_t kIdMax = 23;
  static constexpr size_t kTextMax = 8192;

  // Writes the members `id`, `created_by` and `approved`.
  void write_members(JsonWriter& out) const;

  std::string id, text;
  bool is_agents = true;
  bool is_approved = false;
};

class Skills {
 public:
  Skills(port::Volume& card, const Options& options)
      : shelf_(card, "/mem/skills"), options_(options) {}

  // True also for one that cannot be read just now.
  bool has(std::string_view id) const;
  std::optional<Skill> find(std::string_view id) const;
  // False when some could not be read.
  bool for_each(const std::function<void(const Skill&)>& visit) const;

  // What is wrong with an id and a text, or "".
  static std::string_view check(std::string_view id, std::string_view text);
  // Returns what went wrong, or "".
  std::string_view save(const Skill& skill);
  bool remove(std::string_view id);

 private:
  // A file changes its name while it is replaced, and a reader would miss it.
  mutable port::Mutex lock_;
  Shelf shelf_;
  const Options& options_;
};

}  // namespace nimbus
