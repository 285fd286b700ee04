// The serial console. It runs on the main loop, under the watchdog, so no command may take long.
#pragma once

#include <string_view>

#include "agent/agent.hpp"
#include "agent/inbox.hpp"
#include "limits.hpp"

namespace nimbus {

// Joins the stored network and reports the link's changes on the console.
void start_network(const Settings& settings);
// Makes one if there is none, which is also so when the last could not be stored.
std::string web_token(Settings& settings);

class Console {
 public:
  Console(World& world, Agent& agent, Inbox& inbox) : world_(world), agent_(agent), inbox_(inbox) {}

  void receive(std::string_view bytes);

 private:
  static constexpr size_t kLineMax = limits::console_line;

  void execute(std::string_view line);
  bool execute_test_hook(std::string_view verb, std::string_view argument);
  void status();
  void turn(std::string_view text);
  void prompt();
  void wifi(std::string_view credentials);
  void set_clock(std::string_view seconds);

  World& world_;
  Agent& agent_;
  Inbox& inbox_;
  char line_[kLineMax];
  // May exceed kLineMax, which marks the line as too long.
  size_t length_ = 0;
};

}  // namespace nimbus
