// Reminders that outlive a power cut, and the weather from a host of our own.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "agent/world.hpp"
#include "store/journal.hpp"

namespace nimbus {

class Reminders {
 public:
  using Deliver = std::function<void(std::string_view text)>;

  Reminders(World& world, Deliver deliver);

  void load();
  // How long until one is due.
  int64_t idle_ms() const;
  // Delivers the earliest.
  void step();

 private:
  struct Reminder {
    int64_t due;
    std::string text;
  };

  ToolResult add(const ToolCall& call);
  ToolResult list() const;
  ToolResult weather(const ToolCall& call) const;
  bool save();

  World& world_;
  Deliver deliver_;
  Journal file_;
  // Earliest first.
  std::vector<Reminder> waiting_;
};

}  // namespace nimbus
