// Moves sub-agents on between messages: starts them, polls them, delivers each result, and gives
// the agent one turn when all of a chat's have finished.
#pragma once

#include <functional>

#include "agent/agent.hpp"
#include "provider/adapters.hpp"

namespace nimbus {

class SubAgents {
 public:
  using Send = std::function<void(std::string_view chat, std::string_view text)>;

  SubAgents(World& world, Agent& agent, Send send)
      : world_(world), agent_(agent), send_(std::move(send)) {}

  // Does one thing that is due. Call it only when what it last sent is out.
  void step();
  // Until something is due.
  int64_t idle_ms() const;
  // Ends those of which their provider has said nothing for that long.
  void supervise(int64_t hung_s);

 private:
  bool is_due(const Job& job) const;
  Buffer brief_of(const Job& job) const;
  void start(Job& job);
  void poll(Job& job);
  void finish(Job& job, const ProviderAnswer& answer);
  void deliver(Job& job);
  void synthesise(Job& first);
  void record(const Job& job, std::string_view role, std::string_view text);

  World& world_;
  Agent& agent_;
  Send send_;
};

}  // namespace nimbus
