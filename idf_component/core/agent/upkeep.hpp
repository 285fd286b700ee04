// What the turn task does between turns: expiry each hour, decay and archival each day, and
// re-embedding after a change of model.
#pragma once

#include "agent/world.hpp"

namespace nimbus {

class Upkeep {
 public:
  explicit Upkeep(World& world) : world_(world) {}

  // Does what is due, or one piece of it. True when more could be done at once.
  bool step();

 private:
  void keep_schedule(int64_t now);
  void expire(int64_t now);
  bool reembed_one();

  World& world_;
  int64_t checked_hour_ = 0;
  // The configuration under which no stale vector was left.
  std::string settled_label_;
  Deadline resume_reembedding_;
};

}  // namespace nimbus
