// The device's own background work, when `cortexOn` is set: the bulletin on its interval, and on
// each tick the supervision of sub-agents and the care of the facts.
#pragma once

#include "agent/sub_agents.hpp"

namespace nimbus {

class Cortex {
 public:
  Cortex(World& world, SubAgents& sub_agents) : world_(world), sub_agents_(sub_agents) {}

  // Until something is due.
  int64_t idle_ms() const;
  // Does one thing that is due.
  void step();

 private:
  int64_t until_bulletin_ms() const;

  World& world_;
  SubAgents& sub_agents_;
  Deadline next_tick_;
  int64_t bulletin_made_ms_ = 0;
  int64_t checked_fact_ = 0;
};

}  // namespace nimbus
