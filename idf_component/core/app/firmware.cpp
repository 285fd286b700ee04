#include "app/firmware.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <new>

#include "agent/agent.hpp"
#include "agent/inbox.hpp"
#include "agent/sub_agents.hpp"
#include "agent/telegram.hpp"
#include "agent/upkeep.hpp"
#include "app/ballast.hpp"
#include "app/console.hpp"
#include "cortex/cortex.hpp"
#include "net/tls.hpp"
#include "net/tunnel.hpp"
#include "store/one_writer.hpp"
#include "store/spool.hpp"
#include "util/config.hpp"
#include "util/log.hpp"
#include "util/text.hpp"
#include "web/device_routes.hpp"
#include "web/routes.hpp"
#include "web/web_chat.hpp"

namespace nimbus {
namespace {

constexpr const char* kTag = "boot";
constexpr size_t kMainStack = 9216;
constexpr size_t kServerStack = 12288;
constexpr int64_t kWatchdogMs = 8000;
constexpr int64_t kAddressWaitMs = 5000;
constexpr int kListenAttempts = 3;
constexpr int64_t kListenPauseMs = 50;
constexpr int64_t kMainLoopTickMs = 2000;
constexpr int64_t kLastAnswerMs = 200;

void on_failed_new() {
  log_error("heap", "operator new failed: out of memory");
  std::abort();
}

size_t read_console(char* out, size_t capacity) {
  if constexpr (kTestHooks) {
    if (Tunnel* tunnel = Tunnel::instance())
      return tunnel->read_console(out, capacity, kMainLoopTickMs);
  }
  return port::uart_read(out, capacity, kMainLoopTickMs);
}

// So that READY can name the address. Without one the device starts all the same.
void wait_for_address() {
  for (const Deadline deadline(kAddressWaitMs); !deadline.passed(); port::sleep_ms(50)) {
    port::watchdog_feed();
    if (port::network_address() != "0.0.0.0") return;
  }
}

// Opening a socket allocates. A restart would not cure a lasting failure, and would stop Telegram.
std::unique_ptr<Listener> listen_for_http() {
  for (int attempt = 0; attempt < kListenAttempts; ++attempt) {
    if (auto listener = listen_tcp(port::http_port())) return listener;
    port::sleep_ms(kListenPauseMs);
  }
  log_error(kTag, "cannot listen, so there is no web server");
  return nullptr;
}

class Firmware {
 public:
  explicit Firmware(const Options& options) : world_(options) {
    add_routes(router_, world_, agent_);
  }

  [[noreturn]] void main_loop() {
    boot();
    for (char input[64];;) {
      const size_t length = read_console(input, sizeof input);
      port::watchdog_feed();
      console_.receive({input, length});
    }
  }

 private:
  void boot() {
    if (world_.settings.get("format").empty()) world_.settings.set("format", "1");
    port::flash();
    for (const char* stale : {Spool::kIncoming, Spool::kOutgoing}) port::flash().remove(stale);
    world_.memory.load();
    world_.jobs.load();
    port::watchdog_arm(kWatchdogMs);
    world_.history.scan();
    port::watchdog_feed();
    log_info(kTag, "%u facts, %u history rows, card %s", unsigned(world_.memory.facts.size()),
             unsigned(world_.history.indexed_messages()), world_.card ? "present" : "absent");
    web_chat_.resume();
    start_network(world_.settings);
    // After the radio has started, which the chip's random numbers draw on.
    web_token(world_.settings);
    if (!world_.options.tunnel) wait_for_address();
    server_.add_listener(listen_for_http());
    if (kTestHooks && world_.options.tunnel) {
      Tunnel::start();
      server_.add_listener(Tunnel::instance()->listen());
    }

    if (!world_.options.console_turn_on_main_loop) set_only_writer(kTurnTaskName);
    // The tasks hold still until the resting heap has been measured.
    std::lock_guard guard(booting_);
    port::start_task(kTurnTaskName, world_.options.turn_stack, [this] { turn_task(); });
    port::start_task(kServerTaskName, kServerStack, [this] { server_task(); });
    if constexpr (kTestHooks) shape_heap(world_.options);
    const port::HeapStats heap = port::heap_stats(port::Memory::Internal);
    log_info(kTag, "at rest heap=%u largest=%u minheap=%u", unsigned(heap.free),
             unsigned(heap.largest_block), unsigned(heap.lowest_free));
    print_line("READY mode=1 ip=", port::network_address());
  }

  void wait_for_boot() { std::lock_guard guard(booting_); }

  // Not watched: a turn may take minutes.
  [[noreturn]] void turn_task() {
    wait_for_boot();
    for (;;) {
      const bool has_more = work_between_messages();
      telegram_.step();
      if (!inbox_.empty() || has_more || has_loose_ends()) continue;
      const int64_t idle_ms =
          telegram_.is_at_rest() ? std::min(sub_agents_.idle_ms(), cortex_.idle_ms()) : INT32_MAX;
      idle_ms > 0 ? telegram_.wait(inbox_.arrived, idle_ms) : work_in_the_background();
    }
  }

  void work_in_the_background() {
    std::lock_guard guard(agent_.writer);
    if (sub_agents_.idle_ms() == 0) return sub_agents_.step();
    if (cortex_.idle_ms() == 0) cortex_.step();
  }

  bool has_loose_ends() const {
    return !telegram_.is_busy() && (world_.body.wants_restart || agent_.is_untidy());
  }

  // Upkeep comes first, so that a queued job sees the world as the date says it should be.
  bool work_between_messages() {
    std::lock_guard guard(agent_.writer);
    // Restarting earlier would make Telegram deliver the same request again, and lose queued jobs.
    if (has_loose_ends()) {
      if (world_.body.wants_restart && inbox_.close_if_empty()) {
        print_line("REBOOTING");
        port::restart();
      }
      agent_.tidy_up();
    }
    const bool has_more = upkeep_.step();
    const Inbox::Job job = inbox_.pop();
    const bool is_restart_due = world_.body.wants_restart;
    if (job) job();
    // The server task needs a moment to send the job's answer.
    if (job && is_restart_due) port::sleep_ms(kLastAnswerMs);
    // A job may have made work for the upkeep.
    return has_more || job;
  }

  [[noreturn]] void server_task() {
    wait_for_boot();
    server_.run();
  }

  World world_;
  Agent agent_{world_};
  Upkeep upkeep_{world_};
  Inbox inbox_;
  Telegram telegram_{world_, agent_};
  Console console_{world_, agent_, inbox_};
  Router router_{world_.settings};
  WebChat web_chat_{router_, world_, agent_, inbox_};
  SubAgents sub_agents_{world_, agent_, [this](std::string_view chat, std::string_view text) {
                          if (chat == "web") web_chat_.show(text);
                          if (parse_integer(chat)) telegram_.send(chat, text);
                        }};
  Cortex cortex_{world_, sub_agents_};
  HttpServer server_{inbox_, [this](const HttpMessage& message, Caller caller) {
                       return router_.handle(message, caller);
                     }};
  port::Mutex booting_;
};

}  // namespace

void start_firmware() {
  std::set_new_handler(on_failed_new);
  // ESP-IDF 5.5 counts its 32 KB reserve of internal RAM as having once been full.
  port::restart_lowest_free();
  install_json_allocator();
  log_info(kTag, "Nimbus %s (%s) heap=%u", kFirmwareVersion, kBuildName,
           unsigned(port::heap_stats(port::Memory::Internal).free));
  Options options = Options::load();
  const size_t stack = options.console_turn_on_main_loop ? options.turn_stack : kMainStack;
  // Extra stacks come out of the ballast, so that an option changes one thing only.
  const size_t stacks = stack + options.turn_stack + (options.tunnel ? Tunnel::kStack : 0);
  const size_t usual = kMainStack + options.default_turn_stack;
  if (options.ballast > 0) options.ballast = std::max(options.ballast + usual, stacks) - stacks;
  if (options.ram_budget > 0) options.ram_budget += stacks - usual;
  if constexpr (kTestHooks) reserve_ballast(options);
  install_tls_allocator(options.tls_memory);
  port::start_task("main_loop", stack, [options] { (new Firmware(options))->main_loop(); });
}

}  // namespace nimbus
