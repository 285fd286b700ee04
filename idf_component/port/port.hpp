// Everything the core needs from a platform, apart from BSD sockets and its three libraries.
// Every function may be called from any task. The console's PORTCHECK holds a port to these
// comments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

struct mbedtls_ssl_config;

namespace nimbus::port {

// ---- Clock

int64_t uptime_ms();
// Seconds since 1970, once the network has supplied them.
std::optional<int64_t> network_time_s();
void sleep_ms(int64_t duration);

// Work whose time an emulated port must charge. On the chip the work takes its own time.
enum class Work { TlsHandshake, Spin };
void account_for(Work work);

// ---- Tasks

// The stack comes from the internal heap. `body` never returns.
void start_task(const char* name, size_t stack_bytes, std::function<void()> body);
// The calling task's.
const char* task_name();
// The fewest bytes that were ever left on that task's stack.
size_t stack_headroom(const char* name);

class Mutex {
 public:
  Mutex();
  ~Mutex();
  Mutex(const Mutex&) = delete;
  Mutex& operator=(const Mutex&) = delete;
  void lock();
  bool try_lock_for_ms(int64_t timeout);
  void unlock();

 private:
  struct State;
  State* state_;
};

// Wakes the one task that waits on it. A notification is kept until a wait consumes it.
class Signal {
 public:
  Signal();
  ~Signal();
  Signal(const Signal&) = delete;
  Signal& operator=(const Signal&) = delete;
  void notify();

  struct State;
  State* const state;
};

// A socket or a signal to wait for.
struct Watch {
  int socket = -1;
  bool writable = false;
  Signal* signal = nullptr;
};

// May return early, so callers check their condition again.
void wait_any(const Watch* watches, size_t count, int64_t timeout_ms);

// ---- Watchdog and reset

// Subscribes the calling task. A missed deadline panics.
void watchdog_arm(int64_t timeout_ms);
void watchdog_feed();
// The longest time between two feeds since the reset.
int64_t watchdog_longest_gap_ms();
[[noreturn]] void restart();

// ---- Heaps

enum class Memory { Internal, Psram };

struct HeapStats {
  size_t total;
  size_t free;
  size_t lowest_free;
  // A port may leave it 0 for PSRAM.
  size_t largest_block;
  // The present one, where the allocator keeps no record.
  size_t lowest_largest_block;
};

// Returns nullptr when that heap has no such block.
void* allocate(Memory memory, size_t bytes);
void release(void* block);
HeapStats heap_stats(Memory memory);
bool has_psram();
void set_tls_allocator(void* (*calloc_function)(size_t, size_t), void (*free_function)(void*));
// Takes this much of the internal heap until the next reset, allocator overhead included.
void withhold_internal(size_t bytes);
// The internal RAM that the firmware holds, in variables and on the heap, without the platform's
// share. Only a port whose platform varies in size needs to know.
std::optional<size_t> firmware_internal_bytes();
void restart_lowest_free();

// ---- NVS: names of at most 15 characters, strings under 4000 bytes, each write atomic

enum class NvsType { String, Blob };

std::optional<std::string> nvs_get(const char* space, const char* key, NvsType type);
bool nvs_set(const char* space, const char* key, NvsType type, std::string_view value);
bool nvs_erase(const char* space);

// ---- Files. Each call is durable when it returns.

class Volume {
 public:
  virtual ~Volume() = default;
  virtual std::optional<size_t> size(const std::string& path) = 0;
  // Fills all of `out` or fails.
  virtual bool read(const std::string& path, size_t offset, char* out, size_t length) = 0;
  // Creates the file, but not its folder. On a card a power cut can leave a part of `data`.
  virtual bool append(const std::string& path, std::string_view data) = 0;
  // Replaces an existing `to` on flash, and fails on a card.
  virtual bool rename(const std::string& from, const std::string& to) = 0;
  virtual bool remove(const std::string& path) = 0;
  // True when the folder exists afterwards. Its parent must exist.
  virtual bool make_folder(const std::string& path) = 0;
  // Visits the names in a folder, in no particular order, and fails when there is no such folder.
  // The volume stays locked meanwhile, so a visitor that uses it never returns.
  virtual bool list(const std::string& path, const std::function<void(const char*)>& visit) = 0;
  virtual uint64_t free_bytes() = 0;
};

// Both mount on first use. Flash is formatted only when it holds no filesystem.
Volume& flash();
// nullptr without a card.
Volume* card();

// ---- UART

// Returns as soon as there is input; 0 after the timeout.
size_t uart_read(char* out, size_t capacity, int64_t timeout_ms);
// Writes all parts with no other task's output between them. Writing is no sign of life: it feeds
// the watchdog only after each whole second that the caller has waited for a line that is moving.
void uart_write(std::initializer_list<std::string_view> parts);

// ---- Body

// What the agent is told that it has. The firmware keeps the state of a ring and a screen for a
// board's own drivers, so a port that adds others changes this.
struct Hardware {
  bool ring = true, screen = true, microphone = false, speaker = false, battery = false;
};
Hardware hardware();

// ---- Network

// Starts the interface and, where it is Wi-Fi and `ssid` is not empty, joins. `on_address` runs
// whenever the link comes up, or with "" and a reason code when it goes down.
void network_start(const std::string& ssid, const std::string& password,
                   void (*on_address)(const char* address, int reason));
// "0.0.0.0" while the link is down.
std::string network_address();
// 0 without a radio or a link.
int signal_strength_dbm();
uint16_t http_port();
// Trusts the public root certificates, where the platform carries them.
bool trust_public_roots(mbedtls_ssl_config* config);
void random_bytes(void* out, size_t length);

}  // namespace nimbus::port
