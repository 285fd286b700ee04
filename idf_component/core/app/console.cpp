#include "app/console.hpp"

#include <memory>
#include <mutex>

#include "app/bench_commands.hpp"
#include "app/port_check.hpp"
#include "util/config.hpp"
#include "util/log.hpp"
#include "util/text.hpp"
#include "web/device_routes.hpp"

namespace nimbus {
namespace {

void report_link(const char* address, int reason) {
  if (*address) return print_line("WIFI_GOT_IP ", address);
  print_line("WIFI_DISCONNECTED reason=", std::to_string(reason));
}

// The released device's scripts look for these. "-" is for what this firmware does not have.
void add_device_status(Buffer& line, const World& world) {
  const auto flag = [](bool is_set) { return is_set ? "1" : "0"; };
  const JsonDocument config(world.settings.get("deviceConfig"));
  const char* screen = world.body.shows_text() ? "text" : "blank";
  line << " rssi=" << int64_t(port::signal_strength_dbm()) << " scr=" << screen
       << " want=" << screen << " nvsdeg=" << flag(world.settings.has_failed_write())
       << " sdlost=" << flag(world.was_card_lost) << " flashfull=" << flag(world.was_flash_full)
       << " faults=0x00"
       << " sfx=" << config["sfxLvlO"].integer().value_or(0)
       << " vol=" << config["sfxVol"].integer().value_or(0)
       << " sync=" << flag(world.calendar.now().has_value())
       << " drain=- restmv=- ota=- lastOta=- board=n16r8";
}

}  // namespace

void start_network(const Settings& settings) {
  port::network_start(settings.get("staSsid"), settings.get("staPass"), report_link);
}

std::string web_token(Settings& settings) {
  if (settings.get("webTok").empty()) {
    uint8_t bytes[12];
    port::random_bytes(bytes, sizeof bytes);
    settings.set("webTok", to_hex(bytes, sizeof bytes));
  }
  return settings.get("webTok");
}

void Console::receive(std::string_view bytes) {
  for (const char byte : bytes) {
    if (byte != '\r' && byte != '\n') {
      if (length_ < kLineMax) line_[length_] = byte ? byte : '?';
      ++length_;
      continue;
    }
    if (length_ > kLineMax) {
      print_line("ERR line longer than 512 bytes");
    } else {
      repair_utf8(line_, length_);
      execute(trim({line_, length_}));
    }
    length_ = 0;
  }
}

void Console::execute(std::string_view line) {
  const std::string_view verb = take_until(line, ' ');
  if (verb.empty()) return;
  if (verb == "PING") return print_line("PONG");
  if (verb == "STATUS") return status();
  if (verb == "TURN") return turn(line);
  if (verb == "PROMPT?") return prompt();
  if (verb == "WIFI") return wifi(line);
  if (verb == "WEBTOK?") return print_line("WEBTOK ", web_token(world_.settings));
  if (verb == "REBOOT") {
    print_line("REBOOTING");
    port::restart();
  }
  if (execute_test_hook(verb, line)) return;
  print_line("ERR unknown '" + std::string(verb), "'");
}

bool Console::execute_test_hook([[maybe_unused]] std::string_view verb,
                                [[maybe_unused]] std::string_view argument) {
#ifdef CONFIG_NIMBUS_TEST_HOOKS
  if (verb == "HANG") {
    print_line("HANGING");
    for (;;) port::account_for(port::Work::Spin);
  }
  if (verb == "CLOCK") {
    set_clock(argument);
  } else if (verb == "SET" || verb == "SET+") {
    set_from_console(world_.settings, argument, verb == "SET+");
  } else if (verb == "SYNC") {
    if (!inbox_.push([] { print_line("SYNCED"); })) print_line("ERR busy");
  } else if (verb == "PORTCHECK") {
    check_port(inbox_);
  } else if (verb == "WIPE") {
    print_line(inbox_.push([this] { wipe(world_); }) ? "WIPING" : "ERR busy");
  } else {
    return false;
  }
  return true;
#else
  return false;
#endif
}

void Console::status() {
  // The stores' own locks are brief. The writer's is held for a whole turn.
  std::unique_lock writer(agent_.writer, std::defer_lock);
  if (world_.options.status_takes_writer_lock) writer.lock();
  const port::HeapStats heap = port::heap_stats(port::Memory::Internal);
  const std::string address = port::network_address();
  Buffer line;
  line << "STATUS fw=" << kFirmwareVersion << " build=" << kBuildName
       << " mode=1 wifi=" << (address == "0.0.0.0" ? "down" : "up") << " ip=" << address
       << " heap=" << int64_t(heap.free) << " minheap=" << int64_t(heap.lowest_free)
       << " largest=" << int64_t(heap.largest_block)
       << " psram=" << int64_t(port::heap_stats(port::Memory::Psram).free)
       << " sd=" << (world_.card ? "present" : "absent")
       << " vec=" << int64_t(world_.memory.facts.size()) << "/" << int64_t(world_.memory.capacity())
       << " jobs=" << int64_t(world_.jobs.active_count()) << " uptime=" << port::uptime_ms()
       << " minlargest=" << int64_t(heap.lowest_largest_block)
       << " wdtgap=" << port::watchdog_longest_gap_ms();
  add_device_status(line, world_);
  for (const char* task : {"main_loop", kTurnTaskName, kServerTaskName}) {
    line << " stack." << task << "=" << int64_t(port::stack_headroom(task));
  }
  print_line(line.ok() ? line.view() : "ERR out of memory");
}

void Console::turn(std::string_view text) {
  if (text.empty()) return print_line("ERR usage: TURN <text>");
  const auto kept = std::make_shared<Buffer>(text);
  if (!kept->ok()) return print_line("ERR out of memory");
  const auto job = [this, kept] { agent_.run({"serial", "serial", kOwnerSpace, kept->view()}); };
  if (world_.options.console_turn_on_main_loop) {
    print_line("TURN <- ", text);
    std::lock_guard guard(agent_.writer);
    return job();
  }
  print_line(inbox_.push(job) ? "TURN <- " : "TURN busy: ", text);
}

void Console::prompt() {
  Buffer text;
  agent_.view_last_prompt([&](const Prompt& prompt) { text << prompt.text; });
  if (!text.ok()) return print_line("ERR out of memory");
  port::uart_write({"PROMPT BEGIN len=", std::to_string(text.size()), "\r\n", text.view(),
                    "\r\nPROMPT END\r\n"});
}

void Console::wifi(std::string_view credentials) {
  const std::string ssid(take_until(credentials, '|')), password(credentials);
  if (ssid.empty() || ssid.size() > 32 || password.size() > 63) {
    return print_line("ERR usage: WIFI <ssid>|<password>");
  }
  print_line("WIFI provisioning ssid=", ssid);
  const bool queued = inbox_.push([this, ssid, password] {
    Settings& settings = world_.settings;
    if (settings.set("staSsid", ssid) && settings.set("staPass", password)) start_network(settings);
  });
  if (!queued) print_line("ERR busy");
}

void Console::set_clock(std::string_view seconds) {
  const int64_t time = parse_integer(seconds).value_or(0);
  if (time <= 0 || time > kLatestTime) return print_line("ERR usage: CLOCK <seconds since 1970>");
  world_.calendar.set(time);
  // Upkeep may have fallen due.
  inbox_.arrived.notify();
  print_line("CLOCK ", format_time(time));
}

}  // namespace nimbus
